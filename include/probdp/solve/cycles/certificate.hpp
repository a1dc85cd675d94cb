// Proves how far plain numbers x are from the solution, or from the optimum.
//
// Let the slack of a row bound its surplus at x: in size for a chosen row, and in the direction
// that its player wants for any other. Suppose y satisfies, for every row,
//
//     slack + sum of weight * (y[target] - y[i]) - exit * y[i] <= 0.
//
// Then no choice of the maximiser gains from x + y while the minimiser keeps to the strategy, and
// no choice of the minimiser gains from x - y while the maximiser does. So both the optimum and the
// value of the strategy lie within y of x. We find y by solving for slightly larger slacks, and
// check the inequality in ball arithmetic. Nothing else needs to be accurate.
#pragma once

#include "probdp/solve/cycles/policy_iteration.hpp"

namespace probdp::detail {

template <BallField F>
class Certificate {
 public:
  using Value = typename F::Value;
  using Real = typename F::Real;

  Certificate(const F& field, const System<F>& system, Direction direction,
              PolicyIteration<F>& iteration)
      : field_(field), system_(system), direction_(direction), iteration_(iteration) {}

  /// Gives `x` its radii. False if no proof was found.
  bool prove(const Sides& sides, Strategy strategy, Vector<F>& x) {
    const Vector<F> slacks = slacks_at(sides, strategy, x);
    Vector<F> padded = slacks;
    for (Value& slack : padded) slack.mid = slack.mid + magnitude(slack.mid) * Real(0x1p-20);
    const Sides all_maximize(system_.size(), 1);
    for (int round = 0; round < rounds; ++round) {
      const Vector<F> y = iteration_.run(padded, all_maximize, strategy, bits_of_y());
      const Vector<F> excess = surpluses(y, slacks);
      if (std::ranges::all_of(excess, [](const Value& e) { return -e.mid >= e.rad; })) {
        for (const Local node : system_.nodes()) x[node].rad = magnitude(y[node].mid);
        return true;
      }
      pad(padded, excess, y, round >= rounds / 2);
    }
    return false;
  }

 private:
  static constexpr int rounds = 8;

  /// A few digits of y are enough. But in a wide type, policy iteration would take the noise in the
  /// rest for gains, and never end.
  long bits_of_y() const {
    constexpr long enough = 44;
    return system_.has_choices() && field_.bits() > Balls<long double>::bits() ? field_.bits()
                                                                               : enough;
  }

  static Real magnitude(const Real& x) { return x < 0.0 ? -x : x; }

  /// By row.
  Vector<F> surpluses(const Vector<F>& x, Vector<F> gains) const {
    if (!system_.has_choices()) {
      return system_.residual(field_, system_.first_rows(), direction_, x, std::move(gains));
    }
    for (const Local node : system_.nodes()) {
      for (const Local row : system_.rows(node)) {
        gains[row] = system_.surplus(field_, node, row, x, std::move(gains[row]));
      }
    }
    return gains;
  }

  Vector<F> slacks_at(const Sides& sides, const Strategy& strategy, const Vector<F>& x) const {
    Vector<F> slacks = surpluses(x, system_.gains);
    for (const Local node : system_.nodes()) {
      for (const Local row : system_.rows(node)) {
        Value& slack = slacks[row];
        if (row == strategy[node] ? slack.mid < 0.0 : sides[node] < 0) field_.negate(slack);
        slack = {field_.upper(slack), Real(0.0)};
        if (!field_.is_finite(slack.mid)) throw NeedsPrecision();
      }
    }
    return slacks;
  }

  /// Adds room for the error in y itself: to each row its own or, `evenly`, the worst of any. An
  /// iterative solver needs that, as it leaves the same error in small entries as in large ones.
  void pad(Vector<F>& padded, const Vector<F>& excess, const Vector<F>& y, bool evenly) const {
    const Real noise = field_.in_roundings(4 * iteration_.noise());
    Real worst = 0.0;
    for (const Value& e : excess) worst = std::max(worst, e.mid + e.rad);
    for (const Local node : system_.nodes()) {
      for (const Local row : system_.rows(node)) {
        const Real own = std::max(Real(0.0), excess[row].mid + excess[row].rad);
        const Real rounding = system_.outflow(field_, row).mid * magnitude(y[node].mid) * noise;
        padded[row].mid =
            padded[row].mid + Real(2.0) * ((evenly ? worst : own) + excess[row].rad) + rounding;
      }
    }
  }

  const F& field_;
  const System<F>& system_;
  Direction direction_;
  PolicyIteration<F>& iteration_;
};

}  // namespace probdp::detail
