// A component's system in floating point: a method proposes values, and the certificate proves
// them.
#pragma once

#include "probdp/solve/absorbing/carried_error.hpp"
#include "probdp/solve/absorbing/guess.hpp"
#include "probdp/solve/absorbing/proof.hpp"
#include "probdp/solve/absorbing/value_iteration.hpp"
#include "probdp/solve/context.hpp"

namespace probdp::detail {

template <BallField F>
class FloatingSolver {
 public:
  using Value = typename F::Value;
  using Real = typename F::Real;

  FloatingSolver(Context<F>& context, Cycle<F>& cycle) : context_(context), cycle_(cycle) {}

  /// For a system with no choices. Nothing if elimination in the order of its nodes would not be
  /// thin.
  std::optional<Method> solve_if_thin(Direction direction) {
    policies_.begin(direction);
    const Monitor::Hold held(context_.monitor, workspace_bytes(per_row_at_first));
    if (!chain_.is_thin()) return std::nullopt;
    return enclose() ? std::optional(Method::elimination) : std::nullopt;
  }

  Method solve(Direction direction) {
    const bool choices = system_.has_choices();
    if (choices) system_.normalize(field_);
    direction_ = direction;
    policies_.begin(direction);
    carried_ = 0.0;
    x_.clear();
    Monitor::Hold held(context_.monitor, workspace_bytes(per_row_at_first));
    if constexpr (in_doubles) {
      if (direction == Direction::values && may_iterate()) {
        held.set(workspace_bytes(per_row_with_proof));
        if (iterate_values())
          return always_leaves() ? Method::value_iteration : Method::iteration_on_costs;
        give_up_iteration();
      }
    }
    if constexpr (std::same_as<F, WideBalls>) {
      if (choices) guess_best(context_.monitor, cycle_);
    }
    do {
      if (!choices && enclose()) return Method::elimination;
      held.set(workspace_bytes(choices ? per_row_with_policies : per_row_with_proof));
      policies_.run(system_.gains, cycle_.sides, cycle_.strategy, x_);
      // The solver may have turned to elimination meanwhile.
      if (!choices && enclose()) return Method::elimination;
      if (refine_and_prove()) return policies_.method();
      x_.clear();
    } while (!choices && chain_.give_up_method());
    throw NeedsPrecision();
  }

  /// Of a row that was not chosen.
  Standing standing(Local node, Local row) const {
    return certificate_.standing(row, y_[node] + carried_);
  }

 private:
  static constexpr bool in_doubles = std::same_as<F, Balls<double>>;

  // Plain numbers that are held for each row, at two to a ball. A proof has the gains, surpluses,
  // slacks and excess. Policy iteration has the padded slacks too, and vectors of its own.
  static constexpr std::size_t per_row_at_first = 2;
  static constexpr std::size_t per_row_with_proof = 8;
  static constexpr std::size_t per_row_with_policies = 12;

  bool is_large() const { return system_.size() > tuning.large_component; }

  /// With the solution, for so many plain numbers a row.
  std::size_t workspace_bytes(std::size_t per_row) const {
    return (sizeof(Real) + field_.heap_bytes({})) *
           (2 * system_.size() + per_row * system_.row_count());
  }

  /// A large component that is solved in more bits than were asked for has digits to spare.
  bool enclose() {
    const Problem& problem = context_.problem;
    const bool spares =
        field_.bits() > problem.arithmetic.bits && !problem.fine_tolerance && is_large();
    return chain_.enclose(cycle_.x,
                          spares ? tuning.component_share * problem.options.tolerance : 0);
  }

  bool always_leaves() { return !system_.has_choices() || cycle_.leaves_whatever_is_chosen(); }

  // Solving for the residual. A value in doubles is off by a rounding, and its residual by as much,
  // which long runs multiply. So the residuals become the gains of a second solve, whose small
  // solution is kept apart from the first. That doubles the precision of the residual.

  /// The relative radius that this component should keep to.
  double wanted_share() const {
    return std::max(tuning.component_share * context_.options().tolerance, least_wanted_share);
  }
  static constexpr double least_wanted_share = 0x1p-46;

  enum class Verdict : std::uint8_t { proven, too_loose, failed };

  /// From x_, which solves for the system's own gains.
  bool refine_and_prove() {
    cycle_.x.assign(system_.size(), {});
    if constexpr (in_doubles) {
      if (refines()) return refine_until_tight() == Verdict::proven;
    }
    return prove(system_.gains, false) == Verdict::proven;
  }

  Verdict refine_until_tight() {
    constexpr int most_refinements = 6;
    length_ = least_run_length();
    refined_ = false;
    const bool seems_tight = length_ * roundings_of_residual() <= wanted_share();
    Verdict verdict = seems_tight ? prove(system_.gains, true) : Verdict::too_loose;
    for (int count = 1; verdict == Verdict::too_loose; ++count) {
      const bool is_last = !refine() || count == most_refinements;
      if (is_last || seems_refined()) verdict = prove(gains_, !is_last);
    }
    return verdict;
  }

  bool refines() const {
    return system_.size() >= tuning.least_refined_component || direction_ == Direction::visits;
  }

  /// In the bound on a residual, as a share of its node's value.
  double roundings_of_residual() const {
    constexpr Roundings of_values(4);
    return (direction_ == Direction::visits ? 3 * system_.roundings : of_values).error(field_);
  }

  /// About how many steps the longest runs take, at least.
  double least_run_length() const {
    const auto size = [&](double so_far, double x) {
      return direction_ == Direction::visits ? so_far + std::abs(x) : std::max(so_far, std::abs(x));
    };
    double value = 0;
    double gain = 0;
    for (const Local node : system_.nodes()) {
      value = size(value, x_[node]);
      gain = size(gain, system_.gains[row_of(cycle_.strategy, node)].mid);
    }
    return value == 0 ? 1 : std::max(value / gain, 1.0);
  }

  /// Moves x_ into the cycle's solution, and solves for its residuals. False if they were lost in
  /// their own radii, so that another time would gain nothing.
  bool refine() {
    note_method(Method::refinement);
    if (!std::exchange(refined_, true)) {
      gains_ = system_.gains;
      if (direction_ == Direction::visits && system_.exit_remainders.empty()) cycle_.sharpen();
    }
    find_surpluses(field_, system_, direction_, x_, gains_, surpluses_);
    std::swap(gains_, surpluses_);
    const auto stands_out = [&](Local node) {
      const Value rest = gains_[row_of(cycle_.strategy, node)];
      return std::abs(rest.mid) > rest.rad;
    };
    const bool has_more_to_gain = std::ranges::any_of(system_.nodes(), stands_out);
    for (const Local node : system_.nodes()) field_.add(cycle_.x[node], {x_[node], 0});
    x_.clear();
    set_leeway(least_refining_leeway());
    policies_.run(gains_, cycle_.sides, cycle_.strategy, x_, leeway_);
    return has_more_to_gain;
  }

  double least_refining_leeway() const { return wanted_share() / (16 * length_); }

  /// Whether the last solution is so small that its own rounding does not matter.
  bool seems_refined() const {
    const double most = wanted_share() / (length_ * roundings_of_residual());
    return std::ranges::all_of(system_.nodes(), [&](Local node) {
      return std::abs(x_[node]) <= most * std::abs(cycle_.x[node].mid);
    });
  }

  // Proving.

  Real value_at(Local node) const {
    return x_.empty() ? cycle_.x[node].mid : cycle_.x[node].mid + x_[node];
  }

  /// To that share of each value.
  void set_leeway(const Real& share) {
    using std::abs;
    leeway_.resize(system_.size());
    for (const Local node : system_.nodes()) {
      const Real size = abs(value_at(node));
      leeway_[node] = size == 0.0 ? size : size * share + field_.underflow();
    }
  }

  /// x_ solves for `gains`. Only under `if_tight` may the bound be too loose.
  Verdict prove(const Vector<F>& gains, [[maybe_unused]] bool if_tight) {
    find_surpluses(field_, system_, direction_, x_, gains, surpluses_);
    certificate_.begin(direction_, cycle_.sides, cycle_.strategy, surpluses_);
    if (!find_y()) return Verdict::failed;
    if constexpr (in_doubles) {
      if (if_tight && is_loose()) return Verdict::too_loose;
    }
    add_solution([](const Real& /*size*/) { return Real(0.0); });
    return Verdict::proven;
  }

  bool find_y() {
    if (in_doubles && is_large() && direction_ == Direction::values) {
      leeway_.resize(system_.size());
      for (const Local node : system_.nodes()) leeway_[node] = value_at(node);
      if (certificate_.holds_for_multiple(leeway_, wanted_share(), y_)) return true;
    }
    // A method that is exact needs next to none.
    constexpr double exact_roundings = 0x1p-20;
    const bool is_exact = policies_.method() == Method::elimination && !is_large();
    Real share = field_.in_roundings(is_exact ? exact_roundings : 1);
    if constexpr (in_doubles) {
      if (refines()) share = std::min(share, least_refining_leeway());
    }
    set_leeway(share);
    return proof_.find(cycle_.strategy, leeway_, y_);
  }

  /// Whether y_ is wider than wanted, and wider than the values beyond the exits make it. After a
  /// refinement, that counts only if y_ shows the runs to be longer than was thought.
  bool is_loose() {
    double value = 0;
    double doubt = 0;
    double slack = 0;
    for (const Local node : system_.nodes()) {
      const Local row = row_of(cycle_.strategy, node);
      value = std::max(value, std::abs(value_at(node)));
      doubt = std::max(doubt, y_[node]);
      slack = std::max(slack, certificate_.slacks[row].mid);
    }
    if (doubt <= wanted_share() * value) return false;
    const double before = std::exchange(length_, std::max(length_, doubt / slack));
    constexpr double inherited = 16;  // times the radius of the values beyond
    return doubt > inherited * cycle_.widest_beyond && (!refined_ || length_ > 2 * before);
  }

  /// Adds x_ to the cycle's solution, within y_ and what `carried(size)` adds to a value of that
  /// size.
  void add_solution(auto carried) {
    using std::abs;
    for (const Local node : system_.nodes()) {
      Value& sum = cycle_.x[node];
      if (field_.is_zero(sum)) {
        sum.mid = x_[node];
      } else {
        field_.add(sum, {x_[node], Real(0.0)});
      }
      const Real added = carried(abs(sum.mid) + y_[node]);
      carried_ = std::max(carried_, added);
      field_.widen(sum, abs(y_[node]) + added);
    }
  }

  // Value iteration.

  bool may_iterate() {
    return context_.problem.iterates && system_.size() >= tuning.least_iterated_component &&
           context_.monitor.states() >= tuning.least_iterated_states &&
           (system_.has_choices() || !chain_.is_thin());
  }

  /// If it fails, x_ is as far as it got.
  bool iterate_values() {
    system_.normalize(field_);
    if (!values_) values_.emplace(system_, cycle_.sides, context_.monitor);
    if (!(always_leaves() ? values_->solve(x_, first_guess(), wanted_share()) : iterate_costs()))
      return false;
    const CarriedError carried(system_, cycle_.widest_beyond, gains_);
    find_surpluses(field_, system_, Direction::values, x_, gains_, surpluses_);
    best_.clear();
    for (Local node = 0; system_.has_choices() && node < system_.size(); ++node) {
      const auto gain = [&](Local row) { return cycle_.sides[node] * surpluses_[row].mid; };
      best_.push_back(std::ranges::max(system_.rows(node), {}, gain));
    }
    certificate_.begin(Direction::values, cycle_.sides, best_, surpluses_);
    if (!(is_large() && certificate_.holds_for_multiple(x_, wanted_share(), y_)) &&
        !values_->prove(certificate_, x_, y_))
      return false;
    std::swap(cycle_.strategy, best_);
    cycle_.x.assign(system_.size(), {});
    add_solution([&](double size) { return carried.at(size); });
    return true;
  }

  /// Keeps x_ as a first guess, if it can serve as one.
  void give_up_iteration() {
    if (!std::ranges::all_of(x_, F::is_finite)) x_.clear();
    if (is_large()) values_.reset();  // for its memory
  }

  /// Neighbouring components are often worth about the same.
  double first_guess() const {
    const double last = cycle_.x.empty() ? 0 : cycle_.x[0].mid;
    const auto agrees = [&](Ball<double> gain) { return gain.mid * last > 0; };
    return std::ranges::any_of(system_.gains, agrees) ? last : 0;
  }

  bool iterate_costs() {
    const auto chooses = [&](Local node) { return system_.rows(node).size() > 1; };
    const auto nodes = system_.nodes();
    const int side = cycle_.sides[*std::ranges::find_if(nodes, chooses)];
    for (const Local row : system_.all_rows()) {
      if (!system_.facts[row].leaves && !(side * system_.gains[row].mid < 0)) return false;
    }
    return values_->solve_costs(x_, side);
  }

  Context<F>& context_;
  const F& field_ = context_.field;
  Cycle<F>& cycle_;
  System<F>& system_ = cycle_.system;
  Direction direction_ = Direction::values;
  PolicyIteration<F> policies_{field_, context_.monitor, system_};
  LinearSolver<F>& chain_ = policies_.chain;
  Certificate<F> certificate_{field_, system_};
  ProofBySolving<F> proof_{field_, system_, certificate_, policies_};
  std::optional<ValueIteration> values_;

  Vector<Floats<F>> x_;
  Vector<Floats<F>> y_;
  Vector<Floats<F>> leeway_;
  Vector<F> gains_;  // other than the system's own
  Vector<F> surpluses_;
  Strategy best_;         // as value iteration has it
  Real carried_ = 0.0;    // the most that was added to any radius beyond y
  double length_ = 1;     // of the longest runs, as far as is known
  bool refined_ = false;  // if so, x_ solves for `gains_`
};

}  // namespace probdp::detail
