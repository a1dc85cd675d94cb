// Policy iteration. In a game, the maximiser improves only against the minimiser's best reply
// (Hoffman and Karp), since improving both at once can cycle.
#pragma once

#include "probdp/solve/absorbing/lifting.hpp"
#include "probdp/solve/absorbing/linear.hpp"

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

/// In floating point, on a normalized system. Its values are plain numbers, and its strategy is
/// best only as far as they show.
template <BallField F>
class PolicyIteration {
 public:
  using Real = typename F::Real;
  using Reals = Vector<Floats<F>>;

  PolicyIteration(const F& field, const System<F>& system, LinearSolver<F>& solver)
      : field_(field), system_(system), solver_(solver) {}

  /// Of every row at the values that `run` gave.
  Vector<F> surpluses;

  /// Improves `strategy`, which must leave for sure, and makes `x` its values to about `bits`. With
  /// no `sides`, every node maximises.
  void run(Direction direction, const Vector<F>& gains, const Sides& sides, Strategy& strategy,
           Reals& x, long bits) {
    noise_ = least_noise;
    for (rounds_ = 0;; ++rounds_) {
      solver_.solve(strategy, gains, x, bits);
      find_surpluses(field_, system_, direction, x, gains, surpluses);
      if (!system_.has_choices()) return;
      if (rounds_ != 0) raise_noise_if_stuck(x);
      if (!improve(-1, gains, sides, x, strategy) && !improve(1, gains, sides, x, strategy)) return;
      std::swap(before_, x);
    }
  }

  /// A difference below this was not acted on.
  Roundings noise() const { return noise_; }

 private:
  static constexpr Roundings least_noise{16};

  static bool beats(int side, const Real& a, const Real& b, const Real& margin) {
    return (side > 0 ? a - b : b - a) > margin;
  }

  /// One sweep for one side. Each gain is passed on at once to the nodes that follow, which keeps
  /// the sweep monotone and saves many rounds on long paths.
  bool improve(int side, const Vector<F>& gains, const Sides& sides, const Reals& x,
               Strategy& strategy) {
    using std::abs;
    const Real noise = noise_.error(field_);
    bool changed = false;
    for (const Local node : system_.nodes()) {
      const bool chooses =
          (sides.empty() ? 1 : sides[node]) == side && system_.rows(node).size() > 1;
      if (!chooses && !changed) continue;
      const auto advantage = [&, moved = changed](Local row) {
        return moved ? surplus(field_, system_, node, row, raised_, gains[row]).mid
                     : surpluses[row].mid;
      };
      const Local current = strategy[node];
      const Real margin = abs(x[node]) * noise;
      Real best = advantage(current);
      for (const Local row : system_.rows(node)) {
        if (!chooses || row == current) continue;
        Real other = advantage(row);
        if (!beats(side, other, best, margin) || !beats(side, other, 0.0, margin)) continue;
        best = std::move(other);
        strategy[node] = row;
      }
      if (strategy[node] != current && !std::exchange(changed, true)) raised_ = x;
      if (changed && beats(side, best, 0.0, 0.0)) raised_[node] = raised_[node] + best;
    }
    return changed;
  }

  /// Rounding can make two tied rows each look better than the other. This ends any such cycle.
  void raise_noise_if_stuck(const Reals& x) {
    using std::abs;
    constexpr double clear_move = 64;  // times the noise
    constexpr std::uint64_t patience = 64;
    const Real share = (clear_move * noise_).error(field_);
    const auto moved = [&](Local i) { return abs(x[i] - before_[i]) > abs(x[i]) * share; };
    if (rounds_ % patience == 0 || std::ranges::none_of(system_.nodes(), moved))
      noise_ = 4 * noise_;
    if (!noise_.are_few()) throw NeedsPrecision();
  }

  const F& field_;
  const System<F>& system_;
  LinearSolver<F>& solver_;
  Reals before_;
  Reals raised_;
  Roundings noise_;
  std::uint64_t rounds_ = 0;
};

}  // namespace probdp::detail
