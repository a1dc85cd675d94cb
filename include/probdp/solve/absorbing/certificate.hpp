// Proves how far plain numbers x are from the solution, or from the optimum.
//
// Let the slack of a row bound its surplus at x: in size for a chosen row, and in the direction
// that its player wants for any other. Suppose y satisfies, for every row,
//
//     slack + sum of weight * (y[target] - y[i]) - exit * y[i] <= 0.
//
// Then no choice of the maximiser gains from x + y while the minimiser keeps to the strategy, and
// no choice of the minimiser gains from x - y while the maximiser does. So both the optimum and the
// value of the strategy lie within y of x. Any method may propose x and y, and need not be
// accurate.
#pragma once

#include "probdp/solve/absorbing/residual.hpp"

namespace probdp::detail {

template <BallField F>
class Certificate {
 public:
  using Value = typename F::Value;
  using Real = typename F::Real;

  Certificate(const F& field, const System<F>& system) : field_(field), system_(system) {}

  /// By row. They have no radii.
  Vector<F> slacks;
  /// The left side of the inequality for the last y, by row.
  Vector<F> excess;

  /// Takes the surpluses at x, whose vector it may change.
  void begin(Direction direction, const Sides& sides, const Strategy& strategy,
             Vector<F>& surpluses) {
    direction_ = direction;
    std::swap(slacks, surpluses);
    for (const Local node : system_.nodes()) {
      for (const Local row : system_.rows(node)) {
        Value& slack = slacks[row];
        if (row == row_of(strategy, node) ? slack.mid < 0.0 : sides[node] < 0) field_.negate(slack);
        slack = {field_.upper(slack), Real(0.0)};
        if (!field_.is_finite(slack.mid)) throw NeedsPrecision();
      }
    }
  }

  bool holds(const Vector<Floats<F>>& y) {
    find_surpluses(field_, system_, direction_, y, slacks, excess);
    return std::ranges::all_of(excess, [](const Value& e) { return -e.mid >= e.rad; });
  }

  /// Where every step collects something, a small multiple of x will do for y. False if none up to
  /// `most` does.
  bool holds_for_multiple(const Vector<Floats<F>>& x, double most, Vector<Floats<F>>& y) {
    using std::abs;
    constexpr double room = 1.1;
    const auto collects = [](RowFacts row) { return row.rewards().any(); };
    if (std::ranges::none_of(system_.facts, collects)) return false;
    y.resize(x.size());
    std::ranges::transform(x, y.begin(), [](const Real& value) { return abs(value); });
    // Adding a constant also covers a step that may leave, and collects nothing.
    for (const Real least = std::ranges::min(y); Real & each : y) each = each + least;
    Real factor = 0.0;
    for (const Local node : system_.nodes()) {
      system_.prefetch_ahead(node, y);
      for (const Local row : system_.rows(node)) {
        if (!(slacks[row].mid > 0.0)) continue;
        const Real fall = -surplus(field_, system_, node, row, y, {}).mid;
        if (!(slacks[row].mid < fall * most)) return false;
        factor = std::max(factor, slacks[row].mid / fall);
      }
    }
    for (Real& each : y) each = each * (factor * room);
    return holds(y);
  }

  /// Of a row that was not chosen, once y holds on a normalized system. `doubt` is y at its node,
  /// and what the gains may be off by beyond their radii. The excess has the node's own y on the
  /// wrong side, which takes twice that to mend.
  Standing standing(Local row, const Real& doubt) const {
    if (doubt == 0.0 && field_.is_zero(excess[row])) return Standing::as_good;
    const Real most_gain = excess[row].mid + excess[row].rad + Real(3.0) * doubt;
    return most_gain < 0.0 ? Standing::worse : Standing::in_doubt;
  }

 private:
  const F& field_;
  const System<F>& system_;
  Direction direction_ = Direction::values;
};

}  // namespace probdp::detail
