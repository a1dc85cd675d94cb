// Forward push under a step limit, for any model. Holds the mass of this step and of the next.
#pragma once

#include "probdp/solve/arrivals.hpp"
#include "probdp/solve/context.hpp"
#include "probdp/solve/stepped/step_rows.hpp"

namespace probdp::detail {

/// Mass on a changing set of nodes, in the order that they first received some.
template <Field F>
class Layer {
 public:
  std::size_t size() const { return nodes_.size(); }
  Node node(std::size_t i) const { return nodes_[i]; }
  Tally<F>& mass(std::size_t i) { return mass_[i]; }
  bool has(Node node) const { return slots_.get(node) != 0; }
  std::span<const Node> nodes() const { return nodes_; }
  std::size_t bytes() const {
    return slots_.bytes() + nodes_.bytes() + 2 * mass_.size() * sizeof(Tally<F>);
  }

  void flatten(std::size_t cells) { slots_.flatten(cells); }

  Tally<F>& operator[](Node node) { return at(slots_[node], node); }

  /// The same as a function, for a loop that can keep it in registers.
  auto access() {
    return
        [this, slots = slots_.access()](Node node) -> Tally<F>& { return at(slots[node], node); };
  }

  /// Keeps the numbers' storage for the next step.
  void clear(const F& field) {
    for (std::size_t i = 0; i < size(); ++i) {
      slots_[nodes_[i]] = 0;
      mass_[i].clear(field);
    }
    nodes_.clear();
  }

  void renumber(std::span<const Node> nodes) {
    nodes_.clear();
    for (const Node node : nodes) nodes_.push_back(node);
    slots_ = {};
    for (std::uint32_t i = 0; i < size(); ++i) slots_[nodes_[i]] = i + 1;
  }

 private:
  Tally<F>& at(std::uint32_t& slot, Node node) {
    if (slot == 0) {
      nodes_.push_back(node);
      slot = static_cast<std::uint32_t>(nodes_.size());
      if (mass_.size() < slot) [[unlikely]] {
        mass_.push_back({});
      }
    }
    return mass_[slot - 1];
  }

  Table<std::uint32_t> slots_;  // the place of each node in the lists, from 1
  Buffer<Node> nodes_;
  Stack<Tally<F>> mass_;
};

template <Field F>
class PushSteps {
 public:
  using Value = typename F::Value;

  using Rows = typename Context<F>::Rows;

  explicit PushSteps(Context<F>& context) : context_(context), field_(context.field) {
    if (const std::size_t cells = context.view.shape().cells;
        cells <= tuning.most_banded_cells && context.may_flatten(8 * sizeof(Node))) {
      now_.flatten(cells);
      next_.flatten(cells);
    }
  }

  Solution run() {
    if (drops_mass_) note_method(Method::dropping_mass);
    const std::int64_t steps = *context_.steps;
    Rows starts;
    context_.read_starts(starts);
    spread(context_.numbers.count(1), starts, starts.rows[0]);
    bool any_running = false;
    std::int64_t step = 0;
    for (std::uint64_t last_work = 0; finish_layer() && step < steps; ++step) {
      context_.monitor.set_step(step);
      const std::uint64_t work = advance(step);
      if (context_.monitor.is_long_run(step) && work >= std::exchange(last_work, work)) {
        context_.monitor.foresee(Monitor::layer_cost(static_cast<double>(work)) *
                                 static_cast<double>(steps - step));
      }
    }
    Tally<F> still_running;
    for (std::size_t i = 0; i < now_.size(); ++i) {
      const bool running = !context_.view.absorbing(now_.node(i)) && goal_ == Goal::times;
      const Value& mass = now_.mass(i).total(field_);
      add_in_event(running ? still_running : stop(now_.node(i), step), mass, {now_.node(i), step});
      any_running = any_running || running;
    }
    for (std::size_t i = 0; i < stopped_.size(); ++i) {
      arrivals_.mass->set(stopped_.node(i), stopped_.mass(i).take(field_));
    }
    arrivals_.running = still_running.take(field_);
    arrivals_.collected = collected_.total();
    Solution solution = solution_of(context_, arrivals_, "push, two layers");
    solution.running = any_running;
    solution.has_course = !course_.empty();
    solution.columns.insert(solution.columns.end(), course_.begin(), course_.end());
    return solution;
  }

 private:
  [[gnu::noinline, gnu::cold]] std::size_t bytes() const {
    return now_.bytes() + next_.bytes() + stopped_.bytes() + sums_.bytes() + rows_.bytes() +
           kept_bytes_ +
           heap_bytes_ * (now_.size() + next_.size() + stopped_.size() + sums_.size());
  }

  /// The entry of the table that counts a state at a step. Under Goal::times it is the step's.
  [[gnu::noinline]] Tally<F>& stop(Node state, std::int64_t step) {
    return stopped_[goal_ == Goal::times ? static_cast<Node>(step) : state];
  }

  /// Adds the mass of a state, or the part of it that goes on to the event that is given.
  [[gnu::noinline]] void add_in_event(Tally<F>& sum, const Value& mass, Visit at) {
    context_.problem.event_chances == nullptr
        ? sum.add(field_, mass)
        : sum.add_product(field_, mass, context_.event_chance(at));
  }

  /// Keeps the current layer, with the runs that stopped before.
  [[gnu::noinline]] void keep_layer() {
    const auto step = static_cast<std::int64_t>(course_.size());
    auto column = std::make_shared<Values<F>>(field_);
    const auto keep = [&](Node state, Tally<F> mass) {
      if (const Value& x = mass.total(field_); !field_.is_zero(x)) column->set(state, x);
    };
    for (std::size_t i = 0; i < stopped_.size(); ++i) keep(stopped_.node(i), stopped_.mass(i));
    for (std::size_t i = 0; i < now_.size(); ++i) {
      const Node state = now_.node(i);
      Tally<F> mass = stopped_.has(state) ? stopped_[state] : Tally<F>();
      add_in_event(mass, now_.mass(i).total(field_), {state, step});
      keep(state, std::move(mass));
    }
    kept_bytes_ += sizeof(Values<F>) + column->bytes();
    course_.push_back(std::move(column));
    context_.monitor.check(now_.size() + stopped_.size(), bytes());
  }

  /// Shares out what is negligible among the steps and the states.
  bool drop([[maybe_unused]] const Value& mass) {
    if constexpr (BallField<F>) {
      const double share = static_cast<double>(*context_.steps) * static_cast<double>(now_.size());
      if (mass.mid < context_.options().negligible / share) {
        field_.add(arrivals_.dropped, mass);
        return true;
      }
    }
    return false;
  }

  /// A state whose mass is dropped is not read, so that the model is not asked about it.
  std::uint64_t advance(std::int64_t step) {
    if (!drops_mass_) return advance(step, 0, now_.size());
    std::uint64_t work = 0;
    for (std::size_t i = 0; i < now_.size(); ++i) {
      if (context_.view.absorbing(now_.node(i)) || !drop(now_.mass(i).total(field_)))
        work += advance(step, i, 1);
    }
    return work;
  }

  /// Moves the mass of `count` states from the `first` on, and returns the work.
  [[gnu::flatten, gnu::noinline]] std::uint64_t advance(std::int64_t step, std::size_t first,
                                                        std::size_t count) {
    std::uint64_t total_work = 0;
    rows_.for_each(now_.nodes().subspan(first, count), step,
                   [&](std::size_t i, const Rows& rows, RowSpan span) {
                     auto&& mass = now_.mass(first + i).total(field_);
                     field_.settle(mass);
                     if (span.size() == 0 || goal_ == Goal::visits) [[unlikely]] {
                       const Node state = now_.node(first + i);
                       add_in_event(stop(state, step), mass, {state, step});
                       if (span.size() == 0) return;
                     }
                     const auto& row = rows.rows[span.first];
                     spread(mass, rows, row);
                     if constexpr (!HasOwnWeights<F>)
                       heap_bytes_ = std::max(heap_bytes_, field_.heap_bytes(mass));
                     const std::uint64_t work = (row.last - row.first) * context_.cost(mass);
                     total_work += work;
                     context_.monitor.tick(work, [&] { return bytes(); });
                   });
    return total_work;
  }

  Tally<F>& mass_at(Node node) { return is_sum(node) ? sum_mass(node) : next_[node]; }

  [[gnu::noinline, gnu::cold]] Tally<F>& sum_mass(Node sum) {
    by_rank_.resize(SumNodes::ranks);
    if (!sums_.has(sum)) by_rank_[context_.view.rank(sum)].push_back(sum);
    return sums_[sum];
  }

  void spread(const Value& mass, const Rows& rows, const typename Context<F>::Row& row) {
    const Share<F> share(context_.numbers, mass, row);
    const auto next = next_.access();
    for (const auto& [target, chance] : rows.edges_of(row))
      share.add_to(is_sum(target) ? sum_mass(target) : next(target), chance);
    if (context_.has_reward(row)) collected_.add_product(context_.reward(rows, row), mass);
  }

  /// Hands the mass of each range down to its states, parents before children.
  void drain_sums() {
    if (sums_.size() == 0) return;
    for (std::vector<Node>& nodes : std::views::reverse(by_rank_)) {
      for (const Node node : nodes) {
        const Value mass = sums_[node].total(field_);
        for (const Node child : context_.view.children(node)) mass_at(child).add(field_, mass);
        context_.monitor.tick(context_.cost(mass), [&] { return bytes(); });
      }
      nodes.clear();
    }
    sums_.clear(field_);
  }

  /// Makes the next layer the current one. False if it is empty.
  bool finish_layer() {
    drain_sums();
    now_.clear(field_);
    std::swap(now_, next_);
    context_.monitor.hold_states(now_.size());
    context_.monitor.hold_states(stopped_.size());
    if (keeps_course_) keep_layer();
    const std::size_t worth_keeping = 4 * (now_.size() + stopped_.size()) + tuning.spare_states;
    if (context_.view.may_renumber() && context_.source().discovered() > worth_keeping)
      forget_states();
    if (context_.view.constant_count() > tuning.most_constants) {
      context_.numbers.forget_constants();
      if constexpr (!HasOwnWeights<F>) rows_.clear();
    }
    return now_.size() != 0;
  }

  /// States of earlier steps would otherwise pile up in the store.
  void forget_states() {
    note_method(Method::forgetting_states);
    std::vector<Node> kept(now_.nodes().begin(), now_.nodes().end());
    const bool by_state = goal_ != Goal::times;
    if (by_state) kept.insert(kept.end(), stopped_.nodes().begin(), stopped_.nodes().end());
    context_.view.retain(kept);
    if (by_state) stopped_.renumber(std::span(kept).subspan(now_.size()));
    now_.renumber(std::span(kept).first(now_.size()));
    next_.renumber({});
    sums_.renumber({});
    rows_.clear();
  }

  Context<F>& context_;
  const F& field_;
  Goal goal_ = context_.problem.goal;
  Arrivals<F> arrivals_{field_};
  bool drops_mass_ = context_.problem.drops_mass();
  bool keeps_course_ = context_.problem.keeps_course();
  std::vector<std::shared_ptr<const Column>> course_;  // by step
  std::size_t kept_bytes_ = 0;
  StepRows<F> rows_{context_, false};
  Layer<F> now_;
  Layer<F> next_;
  Layer<F> stopped_;
  Layer<F> sums_;
  std::vector<std::vector<Node>> by_rank_;  // the sum nodes that hold mass
  PairwiseSum<F> collected_{field_};
  std::size_t heap_bytes_ = 0;  // of the largest number seen
};

}  // namespace probdp::detail
