// Policy iteration. In a game, the maximiser improves only against the minimiser's best reply
// (Hoffman and Karp), since improving both at once can cycle.
#pragma once

#include "probdp/solve/cycles/linear.hpp"

namespace probdp::detail {

/// +1 or -1 for each node that maximises or minimises.
using Sides = std::vector<int>;

template <Field F>
class PolicyIteration {
 public:
  using Value = typename F::Value;

  PolicyIteration(const F& field, const System<F>& system, LinearSolver<F>& solver)
      : field_(field), system_(system), solver_(solver) {
    if (!system.has_choices()) return;
    for (Local row = 0; row < system.row_count(); ++row) {
      outflows_.push_back(system.outflow(field, row));
    }
  }

  /// Improves `strategy`, which must leave for sure, and returns its values. In floating point
  /// these are plain numbers with about `bits` right, and the strategy is best only as far as they
  /// show.
  Vector<F> run(const Vector<F>& gains, const Sides& sides, Strategy& strategy, long bits = 0) {
    noise_ = 16;
    Vector<F> x = evaluate(gains, strategy, bits);
    while (system_.has_choices() &&
           (improve(-1, gains, sides, x, strategy) || improve(1, gains, sides, x, strategy))) {
      Vector<F> before = std::exchange(x, evaluate(gains, strategy, bits));
      if constexpr (BallField<F>) raise_noise_if_stuck(before, x);
    }
    return x;
  }

  /// A difference below this many roundings was not acted on.
  double noise() const { return noise_; }

 private:
  Vector<F> evaluate(const Vector<F>& gains, const Strategy& strategy, [[maybe_unused]] long bits) {
    if constexpr (BallField<F>) {
      return solver_.solve(strategy, select(gains, strategy), bits);
    } else {
      return solver_.solve(strategy, select(gains, strategy));
    }
  }

  /// How much a node's value would change if it followed `row` until it moved on.
  Value advantage(Local node, Local row, const Vector<F>& gains, const Vector<F>& x) const {
    Value change = system_.surplus(field_, node, row, x, gains[row]);
    field_.divide(change, outflows_[row]);
    return change;
  }

  bool beats(int side, const Value& a, const Value& b, [[maybe_unused]] const Value& size) const {
    if constexpr (BallField<F>) {
      using std::abs;
      return (side > 0 ? a.mid - b.mid : b.mid - a.mid) >
             abs(size.mid) * field_.in_roundings(noise_);
    } else {
      return side * sign_of<F>(difference(field_, a, b)) > 0;
    }
  }

  /// One sweep for one side. In floating point each gain is passed on at once to the nodes that
  /// follow, which keeps the sweep monotone and saves many rounds on long paths.
  bool improve(int side, const Vector<F>& gains, const Sides& sides, Vector<F> x,
               Strategy& strategy) const {
    bool changed = false;
    for (const Local node : system_.nodes()) {
      const bool chooses = sides[node] == side && system_.rows(node).size() > 1;
      if (!chooses && !(BallField<F> && changed)) continue;
      const Local current = strategy[node];
      Value best = BallField<F> ? advantage(node, current, gains, x) : Value{};
      for (const Local row : system_.rows(node)) {
        if (!chooses || row == current) continue;
        Value other = advantage(node, row, gains, x);
        if (!beats(side, other, best, x[node]) || !beats(side, other, {}, x[node])) continue;
        best = std::move(other);
        strategy[node] = row;
        changed = true;
      }
      if constexpr (BallField<F>) {
        if (changed && side * sign_of<F>(best) > 0) x[node].mid = x[node].mid + best.mid;
      }
    }
    return changed;
  }

  /// Rounding can make two tied rows each look better than the other. This ends any such cycle.
  void raise_noise_if_stuck(const Vector<F>& before, const Vector<F>& after) {
    const double usual = std::exchange(noise_, noise_ * 64);
    bool moved = false;
    for (std::size_t i = 0; i < after.size() && !moved; ++i) {
      moved = beats(1, after[i], before[i], after[i]) || beats(-1, after[i], before[i], after[i]);
    }
    noise_ = moved && ++rounds_ % 64 != 0 ? usual : usual * 4;
    if (noise_ > 0x1p40) throw NeedsPrecision();
  }

  const F& field_;
  const System<F>& system_;
  LinearSolver<F>& solver_;
  Vector<F> outflows_;
  double noise_ = 16;
  std::uint64_t rounds_ = 0;
};

}  // namespace probdp::detail
