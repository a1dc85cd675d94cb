// Forward push under a step limit, for any model. Holds the mass of this step and of the next.
#pragma once

#include "probdp/solve/job.hpp"

namespace probdp::detail {

/// Mass on a changing set of nodes, in the order that they first received some.
template <Field F>
class Layer {
 public:
  using Value = typename F::Value;

  std::size_t size() const { return nodes_.size(); }
  Node node(std::size_t i) const { return nodes_[i]; }
  Value& mass(std::size_t i) { return mass_[i]; }
  bool has(Node node) const { return slots_.get(node) != 0; }
  std::span<const Node> nodes() const { return nodes_; }
  std::size_t bytes() const { return slots_.bytes() + vector_bytes(nodes_) + vector_bytes(mass_); }

  Value& operator[](Node node) {
    std::uint32_t& slot = slots_[node];
    if (slot == 0) {
      nodes_.push_back(node);
      slot = static_cast<std::uint32_t>(nodes_.size());
      if (mass_.size() < slot) mass_.emplace_back();
    }
    return mass_[slot - 1];
  }

  /// Keeps the numbers' storage for the next step.
  void clear(const F& field) {
    for (std::size_t i = 0; i < size(); ++i) {
      slots_[nodes_[i]] = 0;
      field.clear(mass_[i]);
    }
    nodes_.clear();
  }

  void renumber(std::span<const Node> nodes) {
    nodes_.assign(nodes.begin(), nodes.end());
    slots_ = {};
    for (std::uint32_t i = 0; i < size(); ++i) slots_[nodes_[i]] = i + 1;
  }

 private:
  Table<std::uint32_t> slots_;
  std::vector<Node> nodes_;
  std::vector<Value> mass_;
};

template <Field F>
class PushSteps {
 public:
  using Value = typename F::Value;

  explicit PushSteps(Job<F>& job) : job_(job), field_(job.field) {}

  Arrivals<F> run(Solution& solution) {
    solution.method = "push, two layers";
    note_method(job_.drops_mass() ? Method::dropping_mass : Method::push_steps);
    const std::int64_t steps = *job_.steps;
    job_.process.starts(rows_);
    spread(job_.count(1));
    std::int64_t step = 0;
    for (std::uint64_t last_work = 0; finish_layer() && step < steps; ++step) {
      job_.monitor.set_step(step);
      const std::uint64_t work = advance(step);
      if (job_.monitor.is_long_run(step) && work >= std::exchange(last_work, work)) {
        job_.monitor.foresee(Monitor::layer_cost(static_cast<double>(work)) *
                             static_cast<double>(steps - step));
      }
    }
    for (std::size_t i = 0; i < now_.size(); ++i) {
      const bool running = !job_.process.absorbing(now_.node(i)) && goal_ == Goal::times;
      field_.add(running ? arrivals_.running : stop(now_.node(i), step), now_.mass(i));
      solution.running = solution.running || running;
    }
    for (std::size_t i = 0; i < stopped_.size(); ++i) {
      arrivals_.mass->set(stopped_.node(i), std::move(stopped_.mass(i)));
    }
    arrivals_.collected = collected_.total();
    return std::move(arrivals_);
  }

 private:
  std::size_t bytes() const {
    return now_.bytes() + next_.bytes() + stopped_.bytes() + sums_.bytes() +
           heap_bytes_ * (now_.size() + next_.size() + stopped_.size() + sums_.size());
  }

  /// The entry of the table that counts a state at a step. Under Goal::times it is the step's.
  Value& stop(Node state, std::int64_t step) {
    return stopped_[goal_ == Goal::times ? static_cast<Node>(step) : state];
  }

  /// Shares out what is negligible among the steps and the states.
  bool drop([[maybe_unused]] const Value& mass) {
    if constexpr (BallField<F>) {
      const double share = static_cast<double>(*job_.steps) * static_cast<double>(now_.size());
      if (job_.drops_mass() && mass.mid < job_.options().negligible / share) {
        field_.add(arrivals_.dropped, mass);
        return true;
      }
    }
    return false;
  }

  std::uint64_t advance(std::int64_t step) {
    std::uint64_t total_work = 0;
    for (std::size_t i = 0; i < now_.size(); ++i) {
      const Node state = now_.node(i);
      Value& mass = now_.mass(i);
      field_.settle(mass);
      const bool absorbing = job_.process.absorbing(state);
      if (absorbing || goal_ == Goal::visits) field_.add(stop(state, step), mass);
      if (absorbing || drop(mass)) continue;
      rows_.clear();
      job_.expand(state, step, rows_);
      spread(mass);
      heap_bytes_ = std::max(heap_bytes_, field_.heap_bytes(mass));
      const std::uint64_t work = rows_.edges.size() * job_.cost(mass);
      total_work += work;
      job_.monitor.tick(work, [&] { return bytes(); });
    }
    return total_work;
  }

  Value& mass_at(Node node) {
    if (!is_sum(node)) return next_[node];
    if (!sums_.has(node)) by_rank_[job_.process.rank(node)].push_back(node);
    return sums_[node];
  }

  void spread(const Value& mass) {
    for (const Edge& edge : rows_.edges) {
      field_.add_product(mass_at(edge.target), job_.number(edge.chance), mass);
    }
    Value reward{};
    job_.add_reward(reward, rows_, rows_.rows[0]);
    if (!field_.is_zero(reward)) collected_.add_product(reward, mass);
  }

  /// Hands the mass of each range down to its states, parents before children.
  void drain_sums() {
    if (sums_.size() == 0) return;
    for (std::vector<Node>& nodes : std::views::reverse(by_rank_)) {
      for (const Node node : nodes) {
        const Value mass = sums_[node];
        for (const Node child : job_.process.children(node)) field_.add(mass_at(child), mass);
        job_.monitor.tick(job_.cost(mass), [&] { return bytes(); });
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
    job_.monitor.hold_states(now_.size());
    job_.monitor.hold_states(stopped_.size());
    if (job_.process.discovered() > 4 * (now_.size() + stopped_.size()) + tuning.spare_states &&
        job_.fixed == nullptr)
      forget_states();
    if (job_.process.constants().size() > tuning.most_constants) job_.forget_constants();
    return now_.size() != 0;
  }

  /// States of earlier steps would otherwise pile up in the store.
  void forget_states() {
    note_method(Method::forgetting_states);
    std::vector<Node> kept(now_.nodes().begin(), now_.nodes().end());
    const bool by_state = goal_ != Goal::times;
    if (by_state) kept.insert(kept.end(), stopped_.nodes().begin(), stopped_.nodes().end());
    job_.process.retain(kept);
    if (by_state) stopped_.renumber(std::span(kept).subspan(now_.size()));
    now_.renumber(std::span(kept).first(now_.size()));
    next_.renumber({});
    sums_.renumber({});
  }

  Job<F>& job_;
  const F& field_;
  Goal goal_ = job_.request.goal;
  Arrivals<F> arrivals_{field_};
  Rows rows_;
  Layer<F> now_;
  Layer<F> next_;
  Layer<F> stopped_;
  Layer<F> sums_;
  std::array<std::vector<Node>, SumNodes::ranks> by_rank_;
  PairwiseSum<F> collected_{field_};
  std::size_t heap_bytes_ = 0;  // of the largest number seen
};

}  // namespace probdp::detail
