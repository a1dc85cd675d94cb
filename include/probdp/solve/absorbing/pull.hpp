// Backward pull until absorption: each component is solved from the values of those after it. A
// sweep offers the states of a box in an order that should leave none waiting, and the search takes
// over wherever one does.
#pragma once

#include "probdp/solve/absorbing/pull_component.hpp"
#include "probdp/solve/absorbing/sweep_order.hpp"
#include "probdp/solve/best.hpp"
#include "probdp/solve/range_sums.hpp"

namespace probdp::detail {

template <Field F>
class PullAbsorbing {
 public:
  using Value = typename F::Value;
  using Rows = typename Context<F>::Rows;
  using Row = typename Context<F>::Row;

  /// For the value or the variance. The variance takes two pulls: the first gives the means that
  /// the second needs.
  static Solution solve(Context<F>& context, bool sweeps) {
    Rows starts;
    context.read_starts(starts);
    std::optional<Sweep> sweep;
    if (sweeps) sweep.emplace(context, starts);
    PullAbsorbing means(context, starts, sweep);
    Solution solution = means.run();
    if (context.problem.goal != Goal::variance) return solution;
    if (infinite_sign(solution.value) != 0) {
      throw Error("the expected total is infinite, so it has no variance; set a step limit");
    }
    context.mean_from = [&](Node node) { return (*means.values_)[node]; };
    PullAbsorbing squares(context, starts, sweep);
    solution.mean_square = squares.run().value;
    solution.value = variance_from(context.field, means.start_value_, squares.start_value_);
    context.mean_from = nullptr;
    return solution;
  }

  // As the search's visitor.

  void stop(Node state) { values_->set(state, context_.stop_value(state)); }

  /// Solves a node by itself, if all else that it leads to has a finite value.
  bool settle(Node node, const Rows& rows, RowSpan span) {
    Value value{};
    if (!row_value(node, rows, rows.rows[span.first], value)) return false;
    if (span.size() > 1) {
      const bool maximizes = context_.source().maximizes(node);
      Best<F> best(context_.field, maximizes);
      best.offer(std::move(value));
      for (std::uint32_t r = span.first + 1; r < span.last; ++r) {
        if (!row_value(node, rows, rows.rows[r], value)) return false;
        best.offer(std::move(value));
      }
      players_.add(maximizes);
      players_.check(context_.view);
      (*policy_)[node] = best.decision;
      value = std::move(best.value);
    } else if (policy_ != nullptr && !is_sum(node)) {
      (*policy_)[node] = {.made = true};
    }
    if constexpr (!HasOwnWeights<F>) {
      context_.field.settle(value);
      search_.tick(rows.edges_of(span).size() * context_.cost(value));
    }
    values_->set(node, std::move(value));
    return true;
  }

  std::uint64_t solve(const Component<F, Values<F>>& component) {
    if (!cycles_) cycles_ = std::make_unique<PullComponent<F>>(context_, *values_, players_, policy_);
    return cycles_->solve(component);
  }

  std::size_t bytes() const {
    return (policy_ ? policy_->bytes() : 0) + range_sums_.bytes() + (sweep_ ? sweep_->reached.bytes() : 0);
  }

 private:
  PullAbsorbing(Context<F>& context, const Rows& starts, const std::optional<Sweep>& sweep)
      : context_(context), starts_(starts), sweep_(sweep) {
    if (context.view.has_choices()) policy_ = &decisions_;
    if (sweep && context.may_flatten(Values<F>::entry_bytes)) sweep->flatten(*values_, context.view.shape().cells);
  }

  Solution run() {
    if (sweep_) sweep();
    for (const auto& edge : starts_.edges) search_.search(edge.target);
    for (const Node state : states_off_policy()) search_.search(state);

    Solution solution;
    if (policy_ != nullptr) solution.policy.push_back(std::move(decisions_));
    Infinities infinities;
    for (const auto& edge : starts_.edges) infinities.add(values_->status(edge.target));
    if (const int sign = infinities.sign(); sign != 0) {
      solution.value = Infinity{sign};
      if (context_.problem.names_loop) solution.loop = endless_class(solution.policy);
    } else {
      row_value(no_node, starts_, starts_.rows[0], start_value_);
      const bool is_lone = starts_.edges.size() == 1 && !is_sum(starts_.edges[0].target);
      if (is_lone) start_value_ = (*values_)[starts_.edges[0].target];
      solution.value = context_.field.answer(start_value_);
    }
    solution.method = sweep_ ? "pull, ordered sweep" : "pull, memoised search";
    if (cycles_) cycles_->note.write(solution);
    solution.columns = {values_};
    return solution;
  }

  /// Reads a batch ahead. That is wasted where the search solves its states, so a batch shrinks
  /// after one that needed the search and grows after one that did not.
  void sweep() {
    Rows rows;
    rows.keeps_ranges_whole = context_.sums_ranges();
    std::size_t batch = 1;
    const auto is_unseen = [&](Node state) { return values_->mark_of(state) == unseen; };
    sweep_->order.for_each_batch(
        sweep_->reached, false,
        [&](std::span<const Node> states) {
          while (!(states = {std::ranges::find_if(states, is_unseen), states.end()}).empty()) {
            if (batch == 0) {
              search_.search(states[0]);
              batch = last_was_alone();
              continue;
            }
            rows.clear();
            const std::size_t count = context_.read(states.first(std::min(batch, states.size())), 0, rows);
            const std::size_t searched = settle_batch(states.first(count), rows);
            batch = 4 * searched > count ? batch / 4 : std::min(2 * batch, SweepOrder::longest_batch);
            search_.tick(rows.edges.size() + count);
            states = states.subspan(count);
          }
        });
  }

  /// 1 if the search met no cycle since this was last asked, and else 0.
  std::size_t last_was_alone() { return std::exchange(components_seen_, search_.components()) == search_.components() ? 1 : 0; }

  /// Returns how many of them the search had to solve.
  [[gnu::flatten]] std::size_t settle_batch(std::span<const Node> states, const Rows& rows) {
    std::size_t searched = 0;
    for (std::size_t i = 0; i < states.size(); ++i) {
      const Node state = states[i];
      const RowSpan span = rows.span(i);
      const bool is_done = searched != 0 && values_->mark_of(state) != unseen;
      if (is_done || span.size() == 0 || !settle(state, rows, span)) [[unlikely]] {
        searched += take_aside(state, span);
      }
    }
    return searched;
  }

  [[gnu::noinline]] std::size_t take_aside(Node state, RowSpan span) {
    if (span.size() == 0) {
      if (values_->mark_of(state) == unseen) stop(state);
      return 0;
    }
    search_.search(state);
    return 1;
  }

  /// The value of following `row` until it leaves `node`. False if it never does, or if it leads to
  /// a node with no finite value yet.
  bool row_value(Node node, const Rows& rows, const Row& row, Value& value) {
    RowSum<F> sum(context_.numbers, row);
    std::uint32_t loops = 0;
    for (const auto& edge : rows.edges_of(row)) {
      if (const Entry<F>* entry = values_->finite(edge.target); entry != nullptr && !rows.is_whole_range(edge.target)) {
        sum.add(edge.chance, entry->get());
      } else if (edge.target == node) {
        ++loops;
      } else if (Value x{}; value_beyond(rows, edge.target, x)) {
        sum.add(edge.chance, x);
      } else {
        return false;
      }
    }
    if (loops == row.last - row.first) return false;
    context_.add_reward(sum, rows, row);
    value = sum.total();
    if (loops != 0) context_.divide_by_leaving(value, node, rows, row);
    return true;
  }

  /// For a whole range, or a state outside the box that a sweep has yet to meet.
  [[gnu::noinline]] bool value_beyond(const Rows& rows, Node target, Value& x) {
    if constexpr (HasOwnWeights<F>) {
      if (rows.is_whole_range(target)) {
        const Run& run = rows.range_of(target);
        return range_sums_.sum(run, x, [&](Coordinate position, Value& each) {
          return value_or_stop(context_.view.state_at(run.line, position), each);
        });
      }
    }
    return sweep_ && !is_sum(target) && target >= context_.view.shape().cells && value_or_stop(target, x);
  }

  bool value_or_stop(Node state, Value& x) {
    const Entry<F>* entry = values_->finite(state);
    if (entry == nullptr) [[unlikely]] {
      if (!stop_if_unseen(state)) return false;
      entry = values_->finite(state);
    }
    x = entry->get();
    return true;
  }

  [[gnu::noinline]] bool stop_if_unseen(Node state) {
    if (values_->mark_of(state) != unseen || !context_.view.stops(state)) return false;
    search_.count_state();
    search_.tick(1);
    stop(state);
    return true;
  }

  /// A fixed policy that is proven everywhere gives a value to every state that it was found for.
  std::vector<Node> states_off_policy() const {
    const Problem& problem = context_.problem;
    if (!problem.policy || !problem.proven_only) return {};
    const Table<Decision>& decisions = problem.policy->front();
    std::vector<Node> states = decisions.states();
    if (std::ranges::any_of(states, [&](Node s) { return decisions.get(s).doubtful; })) return {};
    return states;
  }

  /// `found` is the policy, if this pull chose one.
  std::optional<Loop> endless_class(const Policy& found) const {
    ViewRules rules = context_.view.rules();
    if (!found.empty()) rules.policy = &found;
    rules.proven_only = false;
    View view(context_.source(), rules);
    const auto is_infinite = [&](Node state) { return infinite_sign(values_->status(state)) != 0; };
    return EndlessClass(view, context_.monitor, is_infinite).search();
  }

  Context<F>& context_;
  const Rows& starts_;
  const std::optional<Sweep>& sweep_;
  std::shared_ptr<Values<F>> values_ = std::make_shared<Values<F>>(context_.field);
  ComponentSearch<F, Values<F>, PullAbsorbing> search_{context_, *values_, *this, context_.sums_ranges()};
  RangeSums<F> range_sums_{context_.field};
  Table<Decision> decisions_;
  Table<Decision>* policy_ = nullptr;  // null if there are no choices
  Players players_;
  std::unique_ptr<PullComponent<F>> cycles_;
  std::uint64_t components_seen_ = 0;
  Value start_value_{};
};

}  // namespace probdp::detail
