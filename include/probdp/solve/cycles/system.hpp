// The equations of a component. For the row that node i follows,
//
//     gain + sum of weight * (x[target] - x[i]) - exit * x[i] = 0.
//
// No chance of staying appears and rows need not sum to 1, so nothing is ever subtracted from 1.
#pragma once

#include "probdp/solve/component_search.hpp"
#include "probdp/solve/cycles/graph.hpp"

namespace probdp::detail {

/// Thrown in floating point when a component needs a wider type.
class NeedsPrecision : public Error {
 public:
  NeedsPrecision() : Error("a cycle is too ill-conditioned for floating point; use Rational") {}
};

/// Which side the unknowns stand on: values for pull, expected visits for push.
enum class Direction : std::uint8_t { values, visits };

template <Field F>
using Vector = std::vector<typename F::Value>;

template <Field F>
struct System : Graph {
  using Value = typename F::Value;

  Vector<F> weights;  // by entry
  Vector<F> exits;    // by row
  Vector<F> gains;    // by row

  Strategy first_rows() const { return {row_begin.begin(), row_begin.end() - 1}; }

  /// The weight with which a row leaves its node.
  Value outflow(const F& field, Local row) const {
    Value sum = exits[row];
    for (const Local entry : entries(row)) field.add(sum, weights[entry]);
    return sum;
  }

  /// The left side of a row's equation at `x`, with `gain` for its gain.
  Value surplus(const F& field, Local node, Local row, const Vector<F>& x, Value gain) const {
    Value negated = x[node];
    field.negate(negated);
    Value step{};
    field.add_product(gain, exits[row], negated);
    for (const Local entry : entries(row)) {
      step = negated;
      field.add(step, x[targets[entry]]);
      field.add_product(gain, weights[entry], step);
    }
    return gain;
  }

  /// The left side of each node's equation under `strategy`, with `given` for the gains.
  Vector<F> residual(const F& field, const Strategy& strategy, Direction direction,
                     const Vector<F>& x, Vector<F> given) const {
    for (const Local node : nodes()) {
      const Local row = strategy[node];
      if (direction == Direction::values) {
        given[node] = surplus(field, node, row, x, std::move(given[node]));
        continue;
      }
      for (const Local e : entries(row)) field.add_product(given[targets[e]], weights[e], x[node]);
      Value leaving = outflow(field, row);
      field.negate(leaving);
      field.add_product(given[node], leaving, x[node]);
    }
    return given;
  }
};

/// Adds the entries and the exit of one row of a component. `place(node)` is a node's number in the
/// system, or `none`; `outside(edge)` sees the edges that leave. The unknown of a sum node is the
/// average of its states.
template <Field F>
void add_row(Job<F>& job, System<F>& system, std::span<const Edge> edges, auto place,
             auto outside) {
  auto& exit = system.exits.emplace_back();
  for (const Edge& edge : edges) {
    const Local to = place(edge.target);
    if (to == none) {
      job.add_chance(exit, edge);
      outside(edge);
    } else if (to != system.size()) {
      system.targets.push_back(to);
      job.add_chance(system.weights.emplace_back(), edge);
    }
  }
  system.close_row();
}

/// The entries of `by_row` for the rows of a strategy.
template <class Value>
std::vector<Value> select(const std::vector<Value>& by_row, const Strategy& strategy) {
  std::vector<Value> chosen;
  chosen.reserve(strategy.size());
  for (const Local row : strategy) chosen.push_back(by_row[row]);
  return chosen;
}

}  // namespace probdp::detail
