// The inner loop of a pull: folds the values that are known into a state's rows. If that leaves
// nothing unknown the state has its value, and otherwise it has an equation.
//
// Evaluation and EquationWriter are Outputs. Either is driven by a model's own reader, with no row
// stored between, or by `replay`, from stored rows. An Output has
//   skips(node)                  whether a node needs no reading
//   stop(state)                  for a state where runs stop
//   begin_node(node, choice)     and then for each row, `begin_row` and `end_row`
//   end_node()                   whether it has taken the node
//   abandon_node()               in place of that
//   is_full()                    whether the batch should end
//   end_batch()
// None has a destructor: with one to run, a compiler keeps no sum in a register across a call that
// may throw, however seldom it is made.
#pragma once

#include "probdp/solve/absorbing/cycle.hpp"
#include "probdp/solve/exact_values.hpp"

namespace probdp::detail {

/// Who has had a real choice, and whether a run can go on for ever. Together they are an error.
struct Players {
  bool maximizer = false;
  bool minimizer = false;
  Node endless = no_node;

  void add(bool maximizes) { (maximizes ? maximizer : minimizer) = true; }
  void check(const View& view) const;
};

/// What the folds of one pull share.
template <Field F>
class Fold {
 public:
  using Value = typename F::Value;

  Fold(Context<F>& context, Values<F>& its_values)
      : view(context.view), numbers(context.numbers), values(its_values) {}
  Fold(const Fold&) = delete;
  Fold& operator=(const Fold&) = delete;
  virtual ~Fold() = default;

  /// Gives its value to a state where runs stop.
  virtual void stop(Node state) = 0;
  /// Does so if runs stop there and it is not yet solved, and returns whether it did.
  virtual bool stop_if_unseen(Node state) = 0;
  /// It is an obstacle if some state of the run has no finite value.
  virtual Value sum_range(const Run& run) = 0;

  /// For a node from `first_unswept` on that had no value.
  [[gnu::noinline, gnu::cold]] const Entry<F>* look_outside(Node node) {
    return !is_sum(node) && stop_if_unseen(node) ? values.finite(node) : nullptr;
  }

  const View& view;
  Numbers<F>& numbers;
  Values<F>& values;
  Table<Decision>* policy = nullptr;  // null if there are no choices
  Players players;
  /// A sweep never visits the nodes from this one on, so it asks `stop_if_unseen` of them.
  Node first_unswept = no_node;

  /// Null to evaluate nodes, or else where to write their equations.
  Cycle<F>* cycle = nullptr;
  /// Of the nodes with equations, in order. The mark of each is its place here, from 1.
  Buffer<Node> members;
  /// The nodes that those equations needed before they had one, and how many still have none.
  Buffer<Node> awaited_nodes;
  std::size_t awaited = 0;
  static constexpr NodeMark awaited_mark = first_closed - 1;

  /// Why the last node was not taken, if that is not for its rows being uncommon.
  enum class Obstacle : std::uint8_t { none_met, unknown_node, unknown_range };
  Obstacle obstacle = Obstacle::none_met;
  /// The unknown nodes that an evaluation met.
  Buffer<Node> waits;
  std::uint64_t edges = 0;  // that were folded, until someone counts them as work
};

/// A batch ends after so many edges, for a look at the limits.
inline constexpr std::uint64_t edges_in_fold = 1U << 14U;

}  // namespace probdp::detail
