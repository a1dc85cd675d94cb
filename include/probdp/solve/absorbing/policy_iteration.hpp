// Policy iteration. In a game, the maximiser improves only against the minimiser's best reply
// (Hoffman and Karp), since improving both at once can cycle.
#pragma once

#include "probdp/solve/absorbing/lifting.hpp"
#include "probdp/solve/absorbing/strategy_values.hpp"

namespace probdp::detail {

/// In fractions. Improves `strategy`, which must leave for sure, and returns its values, which
/// `evaluate(strategy)` gives.
Vector<Fractions> iterate_policy(const Fractions& field, const System<Fractions>& system,
                                 const Sides& sides, Strategy& strategy, auto evaluate) {
  Vector<Fractions> x = evaluate(strategy);
  const auto improve = [&](int side) {
    bool changed = false;
    for (const Local node : system.nodes()) {
      if (sides[node] != side) continue;
      const Local current = strategy[node];
      for (Fraction best; const Local row : system.rows(node)) {
        if (row == current) continue;
        Fraction change = surplus(field, system, node, row, x, system.gains[row]);
        if (side * Fractions::sign(change) <= 0) continue;
        Fractions::divide(change, system.outflow(field, row));
        if (side * Fractions::sign(difference(field, change, best)) <= 0) continue;
        best = std::move(change);
        strategy[node] = row;
        changed = true;
      }
    }
    return changed;
  };
  while (system.has_choices() && (improve(-1) || improve(1))) x = evaluate(strategy);
  return x;
}

/// In floating point, on a system that is normalized if it has choices. Its values are plain
/// numbers, and its strategy is best only as far as they show.
template <BallField F>
class PolicyIteration {
 public:
  using Real = typename F::Real;
  using Reals = Vector<Floats<F>>;

  PolicyIteration(const F& field, Monitor& monitor, const System<F>& system)
      : chain(field, monitor, system),
        field_(field),
        monitor_(monitor),
        system_(system),
        values_(field, monitor, system) {}

  /// For a system with no choices.
  LinearSolver<F> chain;

  /// For when the system has changed.
  void begin(Direction direction) {
    noise_ = least_noise;
    if (system_.has_choices()) return values_.begin();
    chain.forget_failures();
    chain.begin(direction);
  }

  /// The values of a strategy that leaves for sure. `x` is the first guess, or empty.
  void evaluate(const Vector<F>& gains, Strategy& strategy, Reals& x,
                const Allowance<F>& allowance) {
    if (!system_.has_choices()) return chain.solve(gains, x, allowance);
    if (!values_.solve(strategy, strategy, gains, x, allowance)) throw NeedsPrecision();
  }

  /// Improves `strategy`, which must leave for sure, and makes `x` its values, with no more than
  /// `leeway` left of each node's residual. With no `sides`, every node maximises. If `x` is not
  /// empty it is a guess at the best values, and the first strategy is taken from it.
  void run(const Vector<F>& gains, const Sides& sides, Strategy& strategy, Reals& x,
           std::span<const Real> leeway = {}) {
    if (!system_.has_choices()) return chain.solve(gains, x, {.amounts = leeway});
    Round round{gains, sides, strategy, x, leeway};
    noise_ = least_noise;
    leaving_ = strategy;
    if (!x.empty()) improve(round);
    // While the strategy is far from the best, there is no use in its last digits.
    constexpr double first_share = 0x1p-30;
    constexpr double tightening = 0x1p-12;
    constexpr int rounds_between_tightenings = 16;
    double share = first_share;
    for (int count = 1;; ++count) {
      while (!values_.solve(strategy, leaving_, gains, x, {Real(share), leeway})) {
        if (strategy == leaving_) evaluate(gains, strategy, x, {});
      }
      const bool is_rough = share != 0 && !values_.is_exact();
      if (count > 1 && !is_rough) raise_noise_if_stuck(x, count);
      before_ = x;
      leaving_ = strategy;
      round.roughness = is_rough ? share : 0;
      const bool changed = improve(round);
      if (!changed && !is_rough) return;
      if (!changed || count % rounds_between_tightenings == 0)
        share = share * tightening < Balls<double>::unit ? 0 : share * tightening;
    }
  }

  /// A difference below this was not acted on.
  Roundings noise() const { return noise_; }
  Method method() const { return system_.has_choices() ? values_.method() : chain.method(); }

 private:
  static constexpr Roundings least_noise{16};

  struct Round {
    const Vector<F>& gains;
    const Sides& sides;
    Strategy& strategy;
    Reals& x;
    std::span<const Real> leeway;
    double roughness = 0;  // the share of each value that its residual may be
  };

  /// In a large system, news of a better row may have far to travel, either way.
  bool improve(const Round& round) {
    monitor_.tick(system_.targets.size());
    const auto improves = [&](int side) {
      if (!sweep(round, side, false, false)) return false;
      if (system_.size() > tuning.most_choosing_block) sweep(round, side, true, true);
      return true;
    };
    return improves(-1) || improves(1);
  }

  /// How far a row would move its node.
  Real advantage(const Round& round, Local node, Local row) const {
    const Reals& x = round.x;
    Real sum = round.gains[row].mid - system_.exits[row] * x[node];
    for (const Local entry : system_.entries(row))
      sum = sum + system_.weights[entry] * (x[system_.targets[entry]] - x[node]);
    return sum;
  }

  /// For one side; returns whether it changed a row. Once any has, x `has_moved`: each gain is
  /// passed on at once to the nodes that follow, which is monotone and saves many rounds.
  [[gnu::flatten]] bool sweep(const Round& round, int side, bool backward, bool has_moved) {
    using std::abs;
    const auto beats = [side](const Real& a, const Real& b, const Real& margin) {
      return (side > 0 ? a - b : b - a) > margin;
    };
    const Real noise = noise_.error(field_) + Real(least_noise_of_residual * round.roughness);
    bool changed = false;
    for (const Local i : system_.nodes()) {
      const Local node = backward ? system_.size() - 1 - i : i;
      const bool chooses =
          (round.sides.empty() ? 1 : round.sides[node]) == side && system_.rows(node).size() > 1;
      if (!chooses && !has_moved) continue;
      const Local current = round.strategy[node];
      Real margin = abs(round.x[node]) * noise;
      if (!round.leeway.empty()) margin = margin + round.leeway[node];
      Real best = advantage(round, node, current);
      for (const Local row : system_.rows(node)) {
        if (!chooses || row == current) continue;
        Real other = advantage(round, node, row);
        if (!beats(other, best, margin) || !beats(other, 0.0, margin)) continue;
        best = std::move(other);
        round.strategy[node] = row;
        changed = has_moved = true;
      }
      if (has_moved && beats(best, 0.0, 0.0)) round.x[node] = round.x[node] + best;
    }
    return changed;
  }

  /// Rounding can make two tied rows each look better than the other. This ends any such cycle.
  void raise_noise_if_stuck(const Reals& x, int rounds) {
    using std::abs;
    constexpr double clear_move = 64;  // times the noise
    // A border between two actions may move by only a few nodes in a round.
    const auto patience = static_cast<int>(64 + system_.size() / 16);
    const Real share = (clear_move * noise_).error(field_);
    const auto moved = [&](Local i) { return abs(x[i] - before_[i]) > abs(x[i]) * share; };
    if (rounds % patience == 0 || std::ranges::none_of(system_.nodes(), moved)) noise_ = 4 * noise_;
    if (!noise_.are_few()) throw NeedsPrecision();
  }

  /// A gain of under so many times the residuals may be none.
  static constexpr double least_noise_of_residual = 4;

  const F& field_;
  Monitor& monitor_;
  const System<F>& system_;
  StrategyValues<F> values_;
  Strategy leaving_;  // the last that was seen to leave
  Reals before_;
  Roundings noise_;
};

}  // namespace probdp::detail
