// Solves a system with no choices in floating point. Elimination where it is cheap, as it proves
// its own accuracy; else an approximator in doubles, refined to the field's precision; and
// elimination after all if none converges.
#pragma once

#include "probdp/solve/absorbing/proven_elimination.hpp"

namespace probdp::detail {

/// When the residual of a node is small enough, if it is not already lost in rounding.
template <BallField F>
struct Allowance {
  /// Of the node's own value.
  typename F::Real share = 0.0;
  /// And so much more, by node. It may be empty.
  std::span<const typename F::Real> amounts = {};
};

/// The field, the monitor and the system must outlive it.
template <BallField F>
class LinearSolver {
 public:
  using Value = typename F::Value;
  using Real = typename F::Real;
  using Reals = Vector<Floats<F>>;

  LinearSolver(const F& field, Monitor& monitor, const System<F>& system)
      : field_(field), monitor_(monitor), system_(system) {}

  /// For when the system has changed. A method that has failed stays barred.
  void begin(Direction direction) {
    direction_ = direction;
    orderings_.reset();
    approximator_.reset();
    is_prepared_ = false;
  }
  void forget_failures() { multigrid_failed_ = factors_failed_ = false; }

  /// Whether elimination in the order of the nodes is cheap. If so, it is done.
  [[gnu::noinline]] bool is_thin() {
    if (is_prepared_) return !orderings_.plain_failed;
    method_ = Method::elimination;
    return is_prepared_ = elimination_.factor_if_thin({}, orderings_);
  }

  /// Brings `x` near the solution for `gains`. It is the first guess, or empty if there is none.
  void solve(const Vector<F>& gains, Reals& x, const Allowance<F>& allowance) {
    for (prepare(); method_ != Method::elimination; prepare()) {
      if (refine(gains, x, allowance)) return;
      x.clear();
      give_up_method();
    }
    elimination_.solve({}, gains, direction_, x);
  }

  /// Balls around the solution, if the method in use proves any. No work is spent to bring their
  /// relative radius below `ample`.
  bool enclose(Vector<F>& balls, double ample) {
    prepare();
    if (method_ != Method::elimination || !elimination_.can_enclose()) return false;
    elimination_.enclose(direction_, balls, ample);
    return true;
  }

  /// Moves on from a method whose result could not be used. False if none is left.
  bool give_up_method() {
    if (method_ == Method::elimination) return false;
    (method_ == Method::multigrid ? multigrid_failed_ : factors_failed_) = true;
    approximator_.reset();
    is_prepared_ = false;
    return true;
  }

  Method method() const { return method_; }

 private:
  /// Whether factors are likely to fill in too far to be had.
  bool is_broad() const {
    return breadth(system_) > std::min<std::size_t>(tuning.broad_system, system_.size() / 8);
  }

  Method choose() {
    const auto size = static_cast<double>(system_.size());
    const auto entries = static_cast<double>(system_.targets.size());
    const auto fills_square = [&](double count) {
      return count >= tuning.dense_share * size * size;
    };
    const double work_of_setting_up_eigen = tuning.elimination_effort * (3e5 + 12 * entries);
    const double dense_work = size * size * size / 3;
    if (!factors_failed_ && fills_square(entries) && dense_work >= work_of_setting_up_eigen)
      return afford(Method::dense_factors, dense_work, 2 * size * size);
    // Each further word of precision takes multigrid as long again, and factors next to nothing.
    const bool needs_few_bits = field_.bits() <= Extended::digits;
    if (!multigrid_failed_ && system_.size() > tuning.large_system &&
        (needs_few_bits || is_broad()))
      return Method::multigrid;
    const Ordering& ordering = orderings_.sparse(monitor_);
    if (ordering.work < work_of_setting_up_eigen) return Method::elimination;
    const double words = static_cast<double>(field_.bits()) / RealLimits<double>::digits;
    if (!multigrid_failed_ && ordering.work > tuning.most_factor_work * words * entries)
      return Method::multigrid;
    if (factors_failed_) return Method::elimination;
    return afford(Method::sparse_factors, ordering.work, 2 * ordering.fill);
  }

  Method afford(Method factors, double products, double numbers) const {
    monitor_.foresee(products / dense_products_per_unit_of_work);
    monitor_.reserve(numbers * sizeof(double));
    return factors;
  }

  [[gnu::noinline]] void prepare() {
    if (is_prepared_ || is_thin()) return;
    method_ = choose();
    if (method_ == Method::elimination) {
      elimination_.factor(orderings_);
    } else {
      approximator_ = make_approximator();
    }
    is_prepared_ = true;
  }

  std::unique_ptr<Approximator> make_approximator() {
    elimination_.release();
    std::array<Buffer<double>, 2> copies;
    const auto in_doubles = [](const Reals& all, [[maybe_unused]] Buffer<double>& copy) {
      if constexpr (std::same_as<Real, double>) {
        return std::span<const double>(all);
      } else {
        for (const Real& x : all) copy.push_back(to_double(x));
        return std::span<const double>(copy);
      }
    };
    const ChainMatrix matrix{system_, in_doubles(system_.weights, copies[0]),
                             in_doubles(system_.exits, copies[1]), direction_ == Direction::visits};
    note_method(method_);
    if (method_ == Method::multigrid) return set_up_multigrid(matrix, monitor_);
    if (method_ == Method::dense_factors) return factor_dense(matrix, monitor_);
    return factor_sparse(matrix, orderings_.sparse(monitor_), monitor_);
  }

  /// Of the residuals that are not yet allowed.
  struct Outstanding {
    Real largest = 0.0;
    /// The share of their sum that is allowed.
    double aim = 1;
    std::size_t count = 0;
  };

  /// Leaves all the residuals in `rest_`.
  Outstanding find_outstanding(const Vector<F>& gains, const Reals& x,
                               const Allowance<F>& allowance) {
    using std::abs;
    constexpr double roundings_of_x = 4;  // its own, and those of its neighbours
    const Real share = allowance.share + field_.in_roundings(roundings_of_x);
    const auto is_zero = [](const Real& each) { return each == 0.0; };
    std::ranges::all_of(x, is_zero) ? void(rest_ = gains)
                                    : find_surpluses(field_, system_, direction_, x, gains, rest_);
    Real largest = 0.0;
    Real all_found = 0.0;
    Real all_allowed = 0.0;
    std::size_t count = 0;
    for (const Local node : system_.nodes()) {
      const Value& rest = rest_[node];
      Real allowed =
          abs(rest.rad - gains[node].rad) + share * system_.outflow(floats_, node) * abs(x[node]);
      if (!allowance.amounts.empty()) allowed = allowed + allowance.amounts[node];
      if (abs(rest.mid) <= allowed) continue;
      if (!(abs(rest.mid) <= largest)) largest = abs(rest.mid);
      all_found = all_found + abs(rest.mid);
      all_allowed = all_allowed + allowed;
      ++count;
    }
    if (!field_.is_finite(largest)) throw NeedsPrecision();
    monitor_.tick(system_.targets.size());
    return {largest, largest == 0.0 ? 1 : to_double(all_allowed / all_found), count};
  }

  /// Adds to `x` the solution for `rest_`, less those residuals that would drown the outstanding
  /// ones. False if none was found.
  bool correct(Reals& x, const Outstanding& outstanding) {
    // An iteration's own rounding keeps it from going much further at once.
    constexpr double least_share = 1e-13;
    constexpr double most_share = 1e-2;
    constexpr double margin = 32;  // for the residuals that end above their mean
    step_.resize(x.size());
    for (const Local i : system_.nodes()) {
      const double share = to_double(rest_[i].mid / outstanding.largest);
      step_[i] = std::abs(share) <= 1 ? share : 0;
    }
    if (!approximator_->solve(step_, std::clamp(outstanding.aim / margin, least_share, most_share)))
      return false;
    for (const Local i : system_.nodes()) {
      Value sum{x[i], Real(0.0)};
      field_.add(sum, {outstanding.largest * Real(step_[i]), Real(0.0)});  // in the field's bits
      field_.settle(sum);
      x[i] = std::move(sum.mid);
    }
    return true;
  }

  /// Multigrid leaves the same error in small entries as in large ones, so each round settles only
  /// those of a few powers of ten. Entries of very different sizes are better factored, and show by
  /// how few the first rounds have settled.
  bool is_better_factored(int round, const Outstanding& outstanding) const {
    constexpr int first_look = 2;  // any system may need so many rounds
    constexpr int usual_rounds = 6;
    if (method_ != Method::multigrid || round < first_look || round > usual_rounds) return false;
    const double share_due = 1 - static_cast<double>(round) / usual_rounds;
    return static_cast<double>(outstanding.count) > share_due * system_.size() && !is_broad();
  }

  /// Iterative refinement: residuals in the field, corrections in doubles. Each round takes only
  /// the residuals that still stand out.
  bool refine(const Vector<F>& gains, Reals& x, const Allowance<F>& allowance) {
    constexpr double least_progress = 4;
    constexpr int most_idle_rounds = 2;
    const Monitor::Hold held(monitor_, system_.size() * (sizeof(Value) + sizeof(double)));
    x.resize(system_.size());
    Real least = std::numeric_limits<double>::infinity();
    for (int round = 0, idle_rounds = 0;; ++round) {
      const Outstanding outstanding = find_outstanding(gains, x, allowance);
      if (outstanding.largest == 0.0) return true;
      if (outstanding.largest * least_progress < least) {
        least = outstanding.largest;
      } else if (++idle_rounds > most_idle_rounds) {
        return false;
      }
      if (is_better_factored(round, outstanding)) return false;
      if (!correct(x, outstanding)) return false;
    }
  }

  const F& field_;
  Floats<F> floats_{field_};
  Monitor& monitor_;
  const System<F>& system_;
  Direction direction_ = Direction::values;
  Orderings orderings_{system_};
  bool is_prepared_ = false;
  Method method_ = Method::elimination;
  ProvenElimination<F> elimination_{field_, monitor_, system_};
  std::unique_ptr<Approximator> approximator_;
  bool multigrid_failed_ = false;
  bool factors_failed_ = false;
  Vector<F> rest_;
  Buffer<double> step_;
};

}  // namespace probdp::detail
