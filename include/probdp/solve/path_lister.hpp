// Walks every path and remembers nothing: too slow for use, and too plain to be wrong.
#pragma once

#include "probdp/number/wording.hpp"
#include "probdp/solve/best.hpp"
#include "probdp/solve/context.hpp"

namespace probdp::detail {

template <Field F>
class PathLister {
 public:
  using Value = typename F::Value;

  explicit PathLister(Context<F>& context)
      : context_(context),
        budget_(context.options().max_states != 0 ? context.options().max_states : 1'000'000) {}

  Solution run() {
    Rows starts;
    context_.view.starts(starts);
    Solution solution;
    solution.value = context_.field.answer(row_value(no_node, starts, starts.rows[0], 0));
    solution.method = "every path";
    return solution;
  }

 private:
  static constexpr std::int64_t longest = 1000;  // keeps the recursion shallow

  /// The value of being at `node` after `step` steps; for a range, the sum over its states.
  Value value_of(Node node, std::int64_t step) {
    View& view = context_.view;
    if (++depth_ > longest || visited_ > budget_) {
      throw LimitError(
          "too many paths to list: the limits are " + std::to_string(budget_) + " states in all (" +
          option_name("max_states") + ") and " + std::to_string(longest) + " along one path. " +
          worded("Use push or pull, or a low step limit", "Use --engine pull, or a low --steps K"));
    }
    Value value{};
    if (is_sum(node)) {
      for (const Node child : view.children(node)) context_.field.add(value, value_of(child, step));
    } else {
      context_.monitor.hold_states(std::min(++visited_, budget_));
      context_.monitor.tick(1);
      value = view.absorbing(node) || step == context_.steps ? context_.payoff(node)
                                                             : best_action(node, step);
    }
    --depth_;
    return value;
  }

  Value best_action(Node state, std::int64_t step) {
    Rows rows;
    const RowSpan span = context_.view.expand(state, step, rows);
    return best_row(context_, state, span, nullptr, [&](std::uint32_t r) {
      return row_value(state, rows, rows.rows[r], step + 1);
    });
  }

  /// Without a step limit a self-loop has endlessly many paths, which make a geometric series.
  Value row_value(Node state, const Rows& rows, const Row& row, std::int64_t step) {
    const F& field = context_.field;
    Numbers<F>& numbers = context_.numbers;
    Value sum = numbers.constant(row.reward);
    Value stay{};
    rows.for_each_edge_reward(row, [&](const Edge& edge, Id reward) {
      field.add_product(sum, numbers.constant(edge.chance), numbers.constant(reward));
    });
    for (const Edge& edge : rows.edges_of(row)) {
      if (!context_.steps && edge.target == state && context_.problem.question != Question::count) {
        field.add(stay, numbers.constant(edge.chance));
      } else {
        field.add_product(sum, numbers.constant(edge.chance), value_of(edge.target, step));
      }
    }
    const Value leave = difference(field, numbers.count(1), stay);
    const auto stays = [&](const Edge& edge) { return edge.target == state; };
    if (!field.is_zero(stay) && std::ranges::all_of(rows.edges_of(row), stays)) {
      throw Error("the paths from state " + context_.view.name(state) +
                  " cannot be listed, as its loop has no finite sum; use " +
                  worded("push or pull", "--engine pull"));
    }
    field.divide(sum, leave);
    field.settle(sum);
    return sum;
  }

  Context<F>& context_;
  std::uint64_t budget_;
  std::uint64_t visited_ = 0;
  std::int64_t depth_ = 0;
};

}  // namespace probdp::detail
