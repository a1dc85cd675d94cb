// Solves a system under a fixed strategy, and picks the method.
#pragma once

#include "probdp/solve/best.hpp"
#include "probdp/solve/cycles/lifting.hpp"

namespace probdp::detail {

/// Exact arithmetic. The system, the field and the monitor must outlive it.
template <Field F>
class LinearSolver {
 public:
  LinearSolver(const F& field, Monitor& monitor, const System<F>& system, Direction direction)
      : field_(field),
        monitor_(monitor),
        system_(system),
        direction_(direction),
        orderings_(system) {}

  Vector<F> solve(const Strategy& strategy, Vector<F> given) {
    if constexpr (std::same_as<F, Fractions>) {
      if (method() == Method::lifting) {
        return Lifting(monitor_, system_, strategy, orderings_, direction_).solve(given);
      }
    }
    return Elimination<F>::factor(field_, monitor_, system_, strategy, orderings_)
        .solve(std::move(given), direction_);
  }

  Method method() const {
    const bool lifts = std::same_as<F, Fractions> && system_.size() > tuning.tiny_system;
    return lifts ? Method::lifting : Method::elimination;
  }

 private:
  const F& field_;
  Monitor& monitor_;
  const System<F>& system_;
  Direction direction_;
  Orderings orderings_;
};

/// Floating point. Elimination where it is cheap, as it proves its own accuracy; else Eigen in
/// doubles, refined to the field's precision; and elimination after all if that does not converge.
template <BallField F>
class LinearSolver<F> {
 public:
  using Value = typename F::Value;
  using Real = typename F::Real;

  LinearSolver(const F& field, Monitor& monitor, const System<F>& system, Direction direction)
      : field_(field),
        monitor_(monitor),
        system_(system),
        direction_(direction),
        orderings_(system) {}

  /// Plain numbers near the solution, with about `bits` right if the system allows.
  Vector<F> solve(const Strategy& strategy, Vector<F> given, long bits = 0) {
    for (Value& x : given) x.rad = 0.0;
    for (prepare(strategy); !elimination_; prepare(strategy)) {
      if (bits == 0) bits = field_.bits();
      // A solve in doubles is spared the small entries, since most values do not need them.
      const bool lacks_small_entries =
          method_ == Method::bicgstab && field_.bits() > Balls<double>::bits();
      auto x = refine(given, bits);
      if (x && (!lacks_small_entries || refine_small_entries(*x, given, bits)))
        return std::move(*x);
      give_up_method();
    }
    Vector<F> x = elimination_->solve(std::move(given), direction_);
    for (Value& each : x) {
      if (!field_.is_finite(each.mid)) throw NeedsPrecision();
      each.rad = 0.0;
    }
    return x;
  }

  /// Balls around the solution, if the method in use proves any.
  std::optional<Vector<F>> enclose(const Strategy& strategy, const Vector<F>& given) {
    using std::abs;
    prepare(strategy);
    if (!elimination_) return std::nullopt;
    const Real error = field_.in_roundings(1.05 * elimination_->roundings());
    if (!(error < 0.01)) throw NeedsPrecision();
    Vector<F> x = elimination_->solve(given, direction_);
    Vector<F> sizes = given;
    for (Value& size : sizes) size.mid = abs(size.mid);
    const auto has_sign = [&](int sign) {
      return std::ranges::any_of(given, [&](const Value& b) { return sign_of<F>(b) == sign; });
    };
    sizes = has_sign(1) && has_sign(-1) ? elimination_->solve(std::move(sizes), direction_) : x;
    for (std::size_t i = 0; i < x.size(); ++i) {
      if (!field_.is_zero(x[i])) field_.widen(x[i], (abs(sizes[i].mid) + sizes[i].rad) * error);
    }
    return x;
  }

  /// Moves on from a method whose result could not be used. False if none is left.
  bool give_up_method() {
    if (elimination_) return false;
    (method_ == Method::bicgstab ? iterative_failed_ : direct_failed_) = true;
    strategy_.clear();
    return true;
  }

  Method method() const { return method_; }

 private:
  Method choose() {
    if (!iterative_failed_ && system_.size() > tuning.large_system &&
        breadth(system_) > tuning.broad_system) {
      return Method::bicgstab;
    }
    const Ordering& ordering = orderings_.sparse();
    const auto entries = static_cast<double>(system_.targets.size());
    if (ordering.work < tuning.elimination_effort * (3e5 + 12 * entries))
      return Method::elimination;
    if (!iterative_failed_ && ordering.work > tuning.most_factor_work * entries)
      return Method::bicgstab;
    if (direct_failed_) return Method::elimination;
    monitor_.foresee(ordering.work / 8);
    monitor_.reserve(ordering.fill * 40);
    return Method::sparse_factors;
  }

  void prepare(const Strategy& strategy) {
    if (strategy == strategy_) return;
    strategy_ = strategy;
    approximator_.reset();
    elimination_.reset();
    try {
      elimination_ =
          Elimination<F>::factor_plainly(field_, monitor_, system_, strategy, orderings_);
    } catch (const NeedsPrecision&) {  // another order may not underflow
      orderings_.plain_failed = true;
    }
    method_ = elimination_ ? Method::elimination : choose();
    if (method_ == Method::elimination && !elimination_) eliminate();
    const auto size = static_cast<int>(system_.size());
    if (method_ == Method::sparse_factors) approximator_ = factor_sparse(size, matrix());
    if (method_ == Method::bicgstab) approximator_ = iterate_sparse(size, matrix(), 1000);
  }

  /// Underflow voids the proof for elimination, but seldom matters to a residual bound.
  void eliminate() {
    try {
      elimination_ = Elimination<F>::factor(field_, monitor_, system_, strategy_, orderings_);
    } catch (const NeedsPrecision&) {
      if (direct_failed_) throw;
      method_ = Method::sparse_factors;
    }
  }

  const Ordering& ordering() {
    return method_ == Method::sparse_factors ? orderings_.sparse() : orderings_.plain();
  }

  std::vector<SparseEntry> matrix() {
    const std::vector<Local>& places = ordering().places;
    std::vector<SparseEntry> entries;
    for (const Local node : system_.nodes()) {
      const auto i = static_cast<int>(places[node]);
      entries.push_back({i, i, to_double(system_.outflow(field_, strategy_[node]).mid)});
      for (const Local e : system_.entries(strategy_[node])) {
        const auto j = static_cast<int>(places[system_.targets[e]]);
        const double weight = -to_double(system_.weights[e].mid);
        entries.push_back(direction_ == Direction::values ? SparseEntry{i, j, weight}
                                                          : SparseEntry{j, i, weight});
      }
    }
    return entries;
  }

  static Real largest(const Vector<F>& all) {
    using std::abs;
    Real most = 0.0;
    for (const Value& x : all) {
      if (!(abs(x.mid) <= most)) most = abs(x.mid);
    }
    return most;
  }

  /// The relative error at which refinement may stall and still count as done. An ill-conditioned
  /// system loses some bits to the rounding of its residuals.
  static Real tolerated_stall(long bits) {
    using std::ldexp;
    constexpr long lost_bits = 24;
    return ldexp(Real(1.0), static_cast<int>(lost_bits - bits));
  }

  /// Adds to `x` the solution for the residuals `rest`, of which the largest is `scale`, and leaves
  /// it in `rest`. False if none was found.
  bool correct(Vector<F>& x, Vector<F>& rest, const Real& scale) {
    if (!field_.is_finite(scale)) throw NeedsPrecision();
    const std::vector<Local>& places = ordering().places;
    std::vector<double> step(x.size());
    for (const Local i : system_.nodes()) step[places[i]] = to_double(rest[i].mid / scale);
    if (!approximator_->solve(step)) return false;
    for (const Local i : system_.nodes()) {
      rest[i] = {scale * Real(step[places[i]]), Real(0.0)};
      field_.add(x[i], rest[i]);
      field_.settle(x[i]);
      x[i].rad = 0.0;
    }
    monitor_.tick(system_.targets.size(), [] { return std::size_t{0}; });
    return true;
  }

  /// BiCGSTAB leaves the same error in small entries as in large ones. So this goes on with only
  /// the residuals that stand out from their own entry's rounding, for as long as they shrink.
  /// False if they stall short of `bits` even beside the largest entry: more bits would not help.
  bool refine_small_entries(Vector<F>& x, const Vector<F>& given, long bits) {
    using std::abs;
    using std::ldexp;
    const Real rounding = ldexp(Real(16.0), static_cast<int>(-bits));
    for (Real last_scale = std::numeric_limits<double>::infinity();;) {
      Vector<F> rest = system_.residual(field_, strategy_, direction_, x, given);
      for (const Local i : system_.nodes()) {
        const Real own = system_.outflow(field_, strategy_[i]).mid * abs(x[i].mid) * rounding;
        if (abs(rest[i].mid) <= own + Real(4.0) * rest[i].rad) field_.clear(rest[i]);
      }
      const Real scale = largest(rest);
      if (scale == 0.0 || !(scale * 4.0 < last_scale) || !correct(x, rest, scale))
        return scale <= largest(x) * tolerated_stall(bits);
      last_scale = scale;
    }
  }

  /// Iterative refinement: residuals in the field, corrections in doubles.
  std::optional<Vector<F>> refine(const Vector<F>& given, long bits) {
    using std::ldexp;
    Vector<F> x(given.size());
    Vector<F> rest = given;
    for (Real last_change = 8.0;;) {
      const Real scale = largest(rest);
      if (scale == 0.0) return x;
      if (!correct(x, rest, scale)) return std::nullopt;
      const Real change = largest(rest) / largest(x);
      // The next step would be smaller by as much again.
      if (change * std::min(Real(1.0), change / last_change) <=
          ldexp(Real(1.0), static_cast<int>(-bits)))
        return x;
      if (!(change * 4.0 < last_change)) {
        return change <= tolerated_stall(bits) ? std::optional(x) : std::nullopt;
      }
      last_change = change;
      rest = system_.residual(field_, strategy_, direction_, x, given);
    }
  }

  const F& field_;
  Monitor& monitor_;
  const System<F>& system_;
  Direction direction_;
  Orderings orderings_;
  Strategy strategy_;  // that the factors belong to
  Method method_ = Method::elimination;
  std::optional<Elimination<F>> elimination_;
  std::unique_ptr<Approximator> approximator_;
  bool iterative_failed_ = false;
  bool direct_failed_ = false;
};

}  // namespace probdp::detail
