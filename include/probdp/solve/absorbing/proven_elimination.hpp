// Elimination in floating point, with bounds on what it finds.
#pragma once

#include "probdp/solve/absorbing/elimination.hpp"
#include "probdp/solve/absorbing/residual.hpp"

namespace probdp::detail {

/// The field, the monitor and the system must outlive it.
template <BallField F>
class ProvenElimination {
 public:
  using Value = typename F::Value;
  using Real = typename F::Real;
  using Reals = Vector<Floats<F>>;

  ProvenElimination(const F& field, Monitor& monitor, const System<F>& system)
      : field_(field), system_(system), factors_(floats_, monitor) {}

  /// In the order of the nodes. False if that is not cheap, or a pivot underflows.
  bool factor_if_thin(const Strategy& strategy, Orderings& orderings) {
    try {
      return factors_.factor_if_thin(system_, strategy, orderings);
    } catch (const NeedsPrecision&) {
      return false;
    }
  }
  void factor(Orderings& orderings) { factors_.factor(system_, {}, orderings); }
  void release() { factors_.release(); }

  /// Plain numbers, under the strategy that was factored.
  void solve(const Strategy& strategy, const Vector<F>& gains, Direction direction, Reals& x) {
    substitute(x, direction, [&](Local node) { return gains[row_of(strategy, node)].mid; });
    if (!std::ranges::all_of(x, F::is_finite)) throw NeedsPrecision();
  }

  bool can_enclose() const {
    return !factors_.has_underflowed() && factors_.roundings().error(field_) < most_compounding;
  }

  /// Balls around the solution of a system with no choices.
  [[gnu::flatten]] void enclose(Direction direction, Vector<F>& balls, double ample) {
    const Vector<F>& gains = system_.gains;
    direction_ = direction;
    balls.resize(gains.size());
    if (std::ranges::all_of(gains, F::is_zero)) {
      std::ranges::fill(balls, Value{});
      return;
    }
    const Real error = factors_.roundings().error(field_);
    substitute(x_, direction, [&](Local node) { return gains[node].mid; });
    const bool is_short = factors_.roundings() < tuning.few_roundings || error < ample;
    if (!is_short) bound_by_residual(balls, error);
    if (is_short || could_be_tighter(balls, error)) bound_by_count(balls, error, !is_short);
  }

 private:
  /// Beyond this relative error, the margin of a count of roundings does not cover their products.
  static constexpr double most_compounding = 0x1p-12;

  static Real size_of(const Real& x) { return x < 0.0 ? -x : x; }

  void substitute(Reals& x, Direction direction, auto right_side) {
    x.resize(system_.size());
    for (const Local node : system_.nodes()) x[node] = right_side(node);
    factors_.solve(x, direction);
  }

  /// Makes y_ no less than the solution for a right side that is not negative.
  void bound_solution(const Real& error, auto right_side) {
    const Real underflow = field_.underflow();
    substitute(y_, direction_, [&](Local node) { return right_side(node) + underflow; });
    for (Real& y : y_) y = y + y * (Real(2.0) * error);
  }

  Value ball_at(Local node) const {
    Value ball{x_[node], Real(0.0)};
    field_.widen(ball, y_[node]);
    field_.settle(ball);
    return ball;
  }

  /// The error is the solution for the residual. That is tight where runs are short, however large
  /// the system.
  void bound_by_residual(Vector<F>& balls, const Real& error) {
    find_surpluses(field_, system_, direction_, x_, system_.gains, balls);
    bound_solution(error, [&](Local node) { return size_of(balls[node].mid) + balls[node].rad; });
    for (const Local node : system_.nodes()) balls[node] = ball_at(node);
  }

  /// Elimination's own bound is tight where the system is small, however long the runs.
  void bound_by_count(Vector<F>& balls, const Real& error, bool if_tighter) {
    const Vector<F>& gains = system_.gains;
    bound_solution(error,
                   [&](Local node) { return size_of(gains[node].mid) * error + gains[node].rad; });
    for (const Local node : system_.nodes()) {
      if (!if_tighter || !(balls[node].rad <= y_[node])) balls[node] = ball_at(node);
    }
  }

  /// Whether some radius is well above the share that the count and the gains' radii would give.
  bool could_be_tighter(const Vector<F>& balls, const Real& error) const {
    const auto loosest_gain = [&] {
      Real share = 0.0;
      for (const Value& gain : system_.gains) {
        if (gain.rad > share * size_of(gain.mid)) share = gain.rad / size_of(gain.mid);
      }
      return share;
    };
    const auto exceeds = [&](const Real& share) {
      return !std::ranges::all_of(balls,
                                  [&](const Value& x) { return x.rad <= share * size_of(x.mid); });
    };
    return exceeds(error) && exceeds(error + std::min(loosest_gain(), Real(1e3) * error));
  }

  const F& field_;
  const System<F>& system_;
  Floats<F> floats_{field_};
  Elimination<Floats<F>> factors_;
  Direction direction_ = Direction::values;
  Reals x_;
  Reals y_;
};

}  // namespace probdp::detail
