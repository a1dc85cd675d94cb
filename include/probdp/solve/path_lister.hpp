// Walks every path and remembers nothing: too slow for use, and too plain to be wrong.
#pragma once

#include "probdp/solve/best.hpp"

namespace probdp::detail {

template <Field F>
class PathLister {
 public:
  using Value = typename F::Value;

  explicit PathLister(Job<F>& job)
      : job_(job), budget_(job.options().max_states != 0 ? job.options().max_states : 1'000'000) {}

  Value run() {
    Rows starts;
    job_.process.starts(starts);
    return row_value(no_node, starts, starts.rows[0], 0);
  }

 private:
  static constexpr std::int64_t longest = 1000;  // keeps the recursion shallow

  /// The value of being at `node` after `step` steps; for a range, the sum over its states.
  Value value_of(Node node, std::int64_t step) {
    Process& process = job_.process;
    if (++depth_ > longest || visited_ > budget_) {
      throw LimitError("too many paths to list: the limits are " + std::to_string(budget_) +
                       " states in all (max_states) and " + std::to_string(longest) +
                       " along one path. Use push or pull, or fewer steps");
    }
    Value value{};
    if (is_sum(node)) {
      for (const Node child : process.children(node)) job_.field.add(value, value_of(child, step));
    } else {
      job_.monitor.hold_states(std::min(++visited_, budget_));
      job_.monitor.tick(1, [] { return std::size_t{0}; });
      value = process.absorbing(node) || step == job_.steps ? job_.payoff(node)
                                                            : best_action(node, step);
    }
    --depth_;
    return value;
  }

  Value best_action(Node state, std::int64_t step) {
    Rows rows;
    const RowSpan span = job_.expand(state, step, rows);
    return best_row(job_, state, rows, span, nullptr,
                    [&](const Row& row) { return row_value(state, rows, row, step + 1); });
  }

  /// Without a step limit a self-loop has endlessly many paths, which make a geometric series.
  Value row_value(Node state, const Rows& rows, const Row& row, std::int64_t step) {
    const F& field = job_.field;
    Value sum{};
    Value stay{};
    job_.add_reward(sum, rows, row);
    for (const Edge& edge : rows.edges_of(row)) {
      if (!job_.steps && edge.target == state && job_.request.question != Question::count) {
        field.add(stay, job_.number(edge.chance));
      } else {
        field.add_product(sum, job_.number(edge.chance), value_of(edge.target, step));
      }
    }
    const Value leave = difference(field, job_.count(1), stay);
    if (field.is_zero(leave)) {
      throw Error("the paths from state " + job_.process.name(state) +
                  " cannot be listed, as its loop has no finite sum; use push or pull");
    }
    field.divide(sum, leave);
    field.settle(sum);
    return sum;
  }

  Job<F>& job_;
  std::uint64_t budget_;
  std::uint64_t visited_ = 0;
  std::int64_t depth_ = 0;
};

}  // namespace probdp::detail
