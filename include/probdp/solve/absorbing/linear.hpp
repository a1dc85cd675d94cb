// Solves a system in floating point under a fixed strategy. Elimination where it is cheap, as it
// proves its own accuracy; else Eigen in doubles, refined to the field's precision; and elimination
// after all if that does not converge.
#pragma once

#include "probdp/solve/absorbing/elimination.hpp"
#include "probdp/solve/absorbing/residual.hpp"

namespace probdp::detail {

/// The field, the monitor and the system must outlive it.
template <BallField F>
class LinearSolver {
 public:
  using Value = typename F::Value;
  using Real = typename F::Real;
  using Reals = Vector<Floats<F>>;

  LinearSolver(const F& field, Monitor& monitor, const System<F>& system)
      : field_(field), monitor_(monitor), system_(system) {}

  /// For when the system has changed.
  void begin(Direction direction) {
    direction_ = direction;
    orderings_.reset();
    is_prepared_ = iterative_failed_ = direct_failed_ = false;
  }

  /// Whether elimination in the order of the nodes is cheap. If so, it is done.
  [[gnu::noinline]] bool is_thin(const Strategy& strategy) {
    if (is_prepared_ && strategy == strategy_) return !orderings_.plain_failed;
    strategy_ = strategy;
    approximator_.reset();
    method_ = Method::elimination;
    is_prepared_ = false;
    try {
      is_prepared_ = elimination_.factor_if_thin(system_, strategy, orderings_);
    } catch (const NeedsPrecision&) {
      return false;  // another order may not underflow
    }
    return is_prepared_;
  }

  /// Plain numbers near the solution for `gains`, with about `bits` right if the system allows.
  void solve(const Strategy& strategy, const Vector<F>& gains, Reals& x, long bits) {
    for (prepare(strategy); method_ != Method::elimination; prepare(strategy)) {
      // A solve in doubles is spared the small entries, since most values do not need them.
      const bool lacks_small_entries =
          method_ == Method::bicgstab && field_.bits() > Balls<double>::bits();
      if (refine(x, gains, bits) && (!lacks_small_entries || refine_small_entries(x, gains, bits)))
        return;
      give_up_method();
    }
    eliminate(x, [&](Local node) { return gains[row_of(strategy, node)].mid; });
    if (!std::ranges::all_of(x, F::is_finite)) throw NeedsPrecision();
  }

  /// Balls around the solution of a system with no choices, if the method in use proves any.
  [[gnu::flatten]] bool enclose(Vector<F>& balls) {
    prepare({});
    if (method_ != Method::elimination) return false;
    const Vector<F>& gains = system_.gains;
    balls.resize(gains.size());
    if (std::ranges::all_of(gains, F::is_zero)) {
      std::ranges::fill(balls, Value{});
      return true;
    }
    const Real error = elimination_.roundings().error(field_);
    if (!(error < most_compounding)) throw NeedsPrecision();
    eliminate(x_, [&](Local node) { return gains[node].mid; });
    const bool is_short = elimination_.roundings() < tuning.few_roundings;
    if (!is_short) bound_by_residual(balls, error);
    if (is_short || could_be_tighter(balls, error)) bound_by_count(balls, error, !is_short);
    return true;
  }

  /// Moves on from a method whose result could not be used. False if none is left.
  bool give_up_method() {
    if (method_ == Method::elimination) return false;
    (method_ == Method::bicgstab ? iterative_failed_ : direct_failed_) = true;
    is_prepared_ = false;
    return true;
  }

  Method method() const { return method_; }

 private:
  /// Beyond this relative error, the margin of a count of roundings does not cover their products.
  static constexpr double most_compounding = 0x1p-12;

  static Real size_of(const Real& x) { return x < 0.0 ? -x : x; }

  void eliminate(Reals& x, auto right_side) {
    x.resize(system_.size());
    for (const Local node : system_.nodes()) x[node] = right_side(node);
    elimination_.solve(x, direction_);
  }

  /// Makes y_ no less than the solution for a right side that is not negative.
  void bound_solution(const Real& error, auto right_side) {
    const Real underflow = field_.underflow();
    eliminate(y_, [&](Local node) { return right_side(node) + underflow; });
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

  Method choose() {
    if (!iterative_failed_ && system_.size() > tuning.large_system &&
        breadth(system_) > tuning.broad_system) {
      return Method::bicgstab;
    }
    const Ordering& ordering = orderings_.sparse();
    const auto entries = static_cast<double>(system_.targets.size());
    const double work_of_setting_up_eigen = 3e5 + 12 * entries;
    if (ordering.work < tuning.elimination_effort * work_of_setting_up_eigen)
      return Method::elimination;
    if (!iterative_failed_ && ordering.work > tuning.most_factor_work * entries)
      return Method::bicgstab;
    if (direct_failed_) return Method::elimination;
    constexpr double products_per_unit_of_work = 8;
    constexpr double bytes_per_entry = 40;
    monitor_.foresee(ordering.work / products_per_unit_of_work);
    monitor_.reserve(ordering.fill * bytes_per_entry);
    return Method::sparse_factors;
  }

  [[gnu::noinline]] void prepare(const Strategy& strategy) {
    if ((is_prepared_ && strategy == strategy_) || is_thin(strategy)) return;
    method_ = choose();
    try {
      if (method_ == Method::elimination) elimination_.factor(system_, strategy_, orderings_);
    } catch (const NeedsPrecision&) {  // underflow seldom matters to a residual bound
      if (direct_failed_) throw;
      method_ = Method::sparse_factors;
    }
    constexpr int most_iterations = 1000;
    const auto size = static_cast<int>(system_.size());
    if (method_ == Method::sparse_factors) approximator_ = factor_sparse(size, entries());
    if (method_ == Method::bicgstab)
      approximator_ = iterate_sparse(size, entries(), most_iterations);
    is_prepared_ = true;
  }

  /// Of a node in Eigen's matrix.
  Local place(Local node) {
    return method_ == Method::sparse_factors ? orderings_.sparse().places[node] : node;
  }

  std::vector<SparseEntry> entries() {
    std::vector<SparseEntry> all;
    for (const Local node : system_.nodes()) {
      const auto i = static_cast<int>(place(node));
      const Local row = row_of(strategy_, node);
      all.push_back({i, i, to_double(system_.outflow(floats_, row))});
      for (const Local e : system_.entries(row)) {
        const auto j = static_cast<int>(place(system_.targets[e]));
        const double weight = -to_double(system_.weights[e]);
        all.push_back(direction_ == Direction::values ? SparseEntry{i, j, weight}
                                                      : SparseEntry{j, i, weight});
      }
    }
    return all;
  }

  static Real largest(const Reals& all) {
    Real most = 0.0;
    for (const Real& x : all) {
      if (!(size_of(x) <= most)) most = size_of(x);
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

  /// Each node's surplus under the strategy, or 0 where `ignored(node, surplus)`.
  Reals residuals(const Reals& x, const Vector<F>& gains, auto ignored) const {
    Vector<F> all;
    find_surpluses(field_, system_, direction_, x, gains, all);
    Reals rest(x.size());
    for (const Local node : system_.nodes()) {
      const Local row = row_of(strategy_, node);
      all[row].rad = all[row].rad - gains[row].rad;  // only the midpoints are solved for
      if (!ignored(node, all[row])) rest[node] = all[row].mid;
    }
    return rest;
  }

  /// Adds to `x` the solution for the residuals `rest`, of which the largest is `scale`, and leaves
  /// it in `rest`. False if none was found.
  bool correct(Reals& x, Reals& rest, const Real& scale) {
    if (!field_.is_finite(scale)) throw NeedsPrecision();
    std::vector<double> step(x.size());
    for (const Local i : system_.nodes()) step[place(i)] = to_double(rest[i] / scale);
    if (!approximator_->solve(step)) return false;
    for (const Local i : system_.nodes()) {
      rest[i] = scale * Real(step[place(i)]);
      Value sum{x[i], Real(0.0)};
      field_.add(sum, {rest[i], Real(0.0)});  // which gives it the field's precision
      field_.settle(sum);
      x[i] = std::move(sum.mid);
    }
    monitor_.tick(system_.targets.size(), [] { return std::size_t{0}; });
    return true;
  }

  /// BiCGSTAB leaves the same error in small entries as in large ones. So this goes on with only
  /// the residuals that stand out from their own entry's rounding, for as long as they shrink.
  /// False if they stall short of `bits` even beside the largest entry: more bits would not help.
  bool refine_small_entries(Reals& x, const Vector<F>& gains, long bits) {
    using std::ldexp;
    const Real rounding = ldexp(Real(16.0), static_cast<int>(-bits));
    const auto is_noise = [&](Local node, const Value& rest) {
      const Real own =
          system_.outflow(floats_, row_of(strategy_, node)) * size_of(x[node]) * rounding;
      return size_of(rest.mid) <= own + rest.rad;
    };
    for (Real last_scale = std::numeric_limits<double>::infinity();;) {
      Reals rest = residuals(x, gains, is_noise);
      const Real scale = largest(rest);
      if (scale == 0.0 || !(scale * least_progress < last_scale) || !correct(x, rest, scale))
        return scale <= largest(x) * tolerated_stall(bits);
      last_scale = scale;
    }
  }

  /// Iterative refinement: residuals in the field, corrections in doubles.
  bool refine(Reals& x, const Vector<F>& gains, long bits) {
    using std::ldexp;
    x.assign(system_.size(), Real(0.0));
    for (Real last_change = 2 * least_progress;;) {
      Reals rest = residuals(x, gains, [](Local /*node*/, const Value& /*rest*/) { return false; });
      const Real scale = largest(rest);
      if (scale == 0.0) return true;
      if (!correct(x, rest, scale)) return false;
      const Real change = largest(rest) / largest(x);
      const Real next_change = change * std::min(Real(1.0), change / last_change);
      if (next_change <= ldexp(Real(1.0), static_cast<int>(-bits))) return true;
      if (!(change * least_progress < last_change)) return change <= tolerated_stall(bits);
      last_change = change;
    }
  }

  /// A round of refinement that does not shrink the error by this factor has stalled.
  static constexpr double least_progress = 4;

  const F& field_;
  Floats<F> floats_{field_};
  Monitor& monitor_;
  const System<F>& system_;
  Direction direction_ = Direction::values;
  Orderings orderings_{system_};
  bool is_prepared_ = false;
  Strategy strategy_;  // that the factors belong to
  Method method_ = Method::elimination;
  Elimination<Floats<F>> elimination_{floats_, monitor_};
  std::unique_ptr<Approximator> approximator_;
  bool iterative_failed_ = false;
  bool direct_failed_ = false;
  Reals x_;
  Reals y_;
};

}  // namespace probdp::detail
