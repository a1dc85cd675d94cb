// The solution of a component's system, optimal and proven.
//
// Residues use elimination. Fractions use p-adic lifting, or elimination on a tiny system. Floating
// point takes the first of these that applies and does not give up:
//
//   value iteration   doubles, for pull in a large model, with choices or where elimination would
//                     not be thin (may_iterate)
//   elimination       in the order of the nodes, where that is thin (LinearSolver::is_thin)
//   BiCGSTAB          a system that is large and broad (this and the rest: LinearSolver::choose)
//   elimination       in a sparse order, where that costs less than setting Eigen up
//   BiCGSTAB          where factors would fill in
//   sparse factors    any other
//
// With choices, all but value iteration run under policy iteration. Storage is kept from one
// component to the next, so a small one allocates nothing.
#pragma once

#include "probdp/solve/absorbing/policy_iteration.hpp"
#include "probdp/solve/absorbing/value_iteration.hpp"

namespace probdp::detail {

template <Field F>
bool leaves_for_sure(const System<F>& system, const Strategy& strategy) {
  Flags usable(system.row_count());
  Strategy leaving(system.size(), none);
  for (const Local node : system.nodes()) {
    usable[strategy[node]] = 1;
    if (system.leaves[strategy[node]]) leaving[node] = strategy[node];
  }
  return GraphSearch(system).attract(leaving, usable).size() == system.size();
}

/// Makes the strategy best as far as doubles show, for rounds in a slower field to prove or mend.
template <Field F>
void guess_best(Monitor& monitor, Cycle<F>& cycle) {
  using Doubles = Balls<double>;
  const auto in_double = [](const auto& x) {
    if constexpr (std::same_as<F, Fractions>) {
      return F::is_zero(x) ? 0 : F::approximate(x);
    } else if constexpr (requires { x.mid; }) {
      return to_double(x.mid);
    } else {
      return to_double(x);
    }
  };
  System<Doubles> system;
  static_cast<Graph&>(system) = cycle.system;
  for (const auto& x : cycle.system.weights) system.weights.push_back(in_double(x));
  for (const auto& x : cycle.system.exits) system.exits.push_back(in_double(x));
  for (const auto& x : cycle.system.gains) system.gains.push_back({in_double(x), 0});
  const Doubles field;
  system.is_normalized = false;
  system.normalize(field);
  LinearSolver<Doubles> solver(field, monitor, system);
  Strategy strategy = cycle.strategy;
  Buffer<double> x;
  try {
    PolicyIteration<Doubles>(field, system, solver)
        .run(Direction::values, system.gains, cycle.sides, strategy, x, Doubles::bits());
  } catch (const NeedsPrecision&) {
    return;
  }
  if (leaves_for_sure(cycle.system, strategy)) cycle.strategy = std::move(strategy);
}

/// In an exact field. Residues have no order, so there any choices were fixed beforehand.
template <Field F>
class SystemSolver {
 public:
  SystemSolver(Context<F>& context, Cycle<F>& cycle) : context_(context), cycle_(cycle) {}

  /// Nothing if elimination in the order of the nodes would not be thin.
  std::optional<Method> solve_if_thin(Direction direction) {
    orderings_.reset();
    if (!elimination_.factor_if_thin(system_, {}, orderings_)) return std::nullopt;
    std::swap(cycle_.x, cycle_.system.gains);
    elimination_.solve(cycle_.x, direction);
    return Method::elimination;
  }

  Method solve(Direction direction) {
    orderings_.reset();
    if constexpr (std::same_as<F, Fractions>) {
      if (system_.has_choices()) guess_best(context_.monitor, cycle_);
      const bool lifts = system_.size() > tuning.tiny_system;
      cycle_.x = iterate_policy(
          context_.field, system_, cycle_.sides, cycle_.strategy, [&](const Strategy& strategy) {
            Vector<F> x;
            for (const Local node : system_.nodes())
              x.push_back(system_.gains[row_of(strategy, node)]);
            if (lifts)
              return Lifting(context_.monitor, system_, strategy, orderings_, direction).solve(x);
            eliminate(strategy, direction, x);
            return x;
          });
      return lifts ? Method::lifting : Method::elimination;
    } else {
      std::swap(cycle_.x, cycle_.system.gains);
      eliminate({}, direction, cycle_.x);
      return Method::elimination;
    }
  }

  /// Of a row that was not chosen.
  Standing standing([[maybe_unused]] Local node, [[maybe_unused]] Local row) const {
    if constexpr (std::same_as<F, Fractions>) {
      if (F::is_zero(surplus(context_.field, system_, node, row, cycle_.x, system_.gains[row])))
        return Standing::as_good;
    }
    return Standing::worse;
  }

 private:
  void eliminate(const Strategy& strategy, Direction direction, Vector<F>& x) {
    elimination_.factor(system_, strategy, orderings_);
    elimination_.solve(x, direction);
  }

  Context<F>& context_;
  Cycle<F>& cycle_;
  const System<F>& system_ = cycle_.system;
  Orderings orderings_{system_};
  Elimination<F> elimination_{context_.field, context_.monitor};
};

template <BallField F>
class SystemSolver<F> {
 public:
  using Real = typename F::Real;

  SystemSolver(Context<F>& context, Cycle<F>& cycle) : context_(context), cycle_(cycle) {}

  /// For a system with no choices. Nothing if elimination in the order of its nodes would not be
  /// thin.
  std::optional<Method> solve_if_thin(Direction direction) {
    linear_.begin(direction);
    if (!linear_.is_thin({})) return std::nullopt;
    linear_.enclose(cycle_.x);
    return Method::elimination;
  }

  Method solve(Direction direction) {
    const bool choices = system_.has_choices();
    if (choices) system_.normalize(field_);
    linear_.begin(direction);
    carried_ = 0.0;
    if constexpr (std::same_as<F, Balls<double>>) {
      if (direction == Direction::values && may_iterate() && iterate_values())
        return cycle_.always_leaves ? Method::value_iteration : Method::iteration_on_costs;
    }
    if constexpr (std::same_as<F, WideBalls>) {
      if (choices) guess_best(context_.monitor, cycle_);
    }
    do {
      if (!choices && linear_.enclose(cycle_.x)) return linear_.method();
      policies_.run(direction, system_.gains, cycle_.sides, cycle_.strategy, x_, field_.bits());
      // The solver may have turned to elimination meanwhile.
      if (!choices && linear_.enclose(cycle_.x)) return linear_.method();
      certificate_.begin(direction, cycle_.sides, cycle_.strategy, policies_.surpluses);
      if (solve_for_y(direction)) {
        make_balls([](const Real& /*size*/) { return Real(0.0); });
        return linear_.method();
      }
    } while (linear_.give_up_method());
    throw NeedsPrecision();
  }

  /// Of a row that was not chosen.
  Standing standing(Local node, Local row) const {
    return certificate_.standing(row, y_[node] + carried_);
  }

 private:
  static Real size_of(const Real& x) { return x < 0.0 ? -x : x; }

  /// From x_ and y_, and what `carried(size)` adds to a value of that size.
  void make_balls(auto carried) {
    cycle_.x.resize(system_.size());
    for (const Local node : system_.nodes()) {
      const Real added = carried(size_of(x_[node]) + y_[node]);
      carried_ = std::max(carried_, added);
      cycle_.x[node] = {x_[node], Real(0.0)};
      field_.widen(cycle_.x[node], size_of(y_[node]) + added);
    }
  }

  /// Finds y by solving for slightly larger slacks: first under the strategy in hand, whose factors
  /// are ready, and then under the worst one, with more room each time.
  bool solve_for_y(Direction direction) {
    constexpr int rounds = 8;
    constexpr double room = 0x1p-20;
    padded_ = certificate_.slacks;
    const Real rounding = field_.in_roundings(room);
    const Real underflow = Real(2.0) * field_.underflow();
    for (const Local node : system_.nodes()) {
      const Real least = x_[node] == 0.0 ? Real(0.0) : size_of(x_[node]) * rounding + underflow;
      for (const Local row : system_.rows(node))
        padded_[row].mid = padded_[row].mid + (size_of(padded_[row].mid) * Real(room) + least);
    }
    linear_.solve(cycle_.strategy, padded_, y_, bits_of_y());
    if (certificate_.holds(y_)) return true;
    worst_ = cycle_.strategy;
    for (int round = 0; round < rounds; ++round) {
      if (round > 0 || !system_.has_choices()) pad(round >= rounds / 2);
      policies_.run(direction, padded_, {}, worst_, y_, bits_of_y());
      if (certificate_.holds(y_)) return true;
    }
    return false;
  }

  /// A few digits of y are enough. But in a wide type, policy iteration would take the noise in the
  /// rest for gains, and never end.
  long bits_of_y() const {
    constexpr long enough = 44;
    return system_.has_choices() && field_.bits() > Balls<long double>::bits() ? field_.bits()
                                                                               : enough;
  }

  /// Adds room for the error in y itself: to each row its own or, `evenly`, the worst of any. An
  /// iterative solver needs that, as it leaves the same error in small entries as in large ones.
  void pad(bool evenly) {
    const Vector<F>& excess = certificate_.excess;
    const Real noise = (4 * policies_.noise()).error(field_);
    Real worst = 0.0;
    for (const auto& e : excess) worst = std::max(worst, e.mid + e.rad);
    for (const Local node : system_.nodes()) {
      for (const Local row : system_.rows(node)) {
        const Real own = std::max(Real(0.0), excess[row].mid + excess[row].rad);
        const Real rounding = system_.outflow(Floats<F>(field_), row) * size_of(y_[node]) * noise;
        padded_[row].mid =
            padded_[row].mid + Real(2.0) * ((evenly ? worst : own) + excess[row].rad) + rounding;
      }
    }
  }

  bool may_iterate() {
    return context_.problem.iterates && system_.size() >= tuning.least_iterated_component &&
           context_.monitor.states() >= tuning.least_iterated_states &&
           (system_.has_choices() || !linear_.is_thin({}));
  }

  bool iterate_values() {
    system_.normalize(field_);
    if (!values_) values_.emplace(system_, cycle_.sides, context_.monitor);
    if (!(cycle_.always_leaves ? values_->solve(x_, first_guess()) : iterate_costs())) return false;
    const CarriedError carried(system_, cycle_.widest_beyond, padded_);
    Vector<F>& surpluses = policies_.surpluses;
    find_surpluses(field_, system_, Direction::values, x_, padded_, surpluses);
    worst_.clear();
    for (Local node = 0; system_.has_choices() && node < system_.size(); ++node) {
      const auto gain = [&](Local row) { return cycle_.sides[node] * surpluses[row].mid; };
      worst_.push_back(std::ranges::max(system_.rows(node), {}, gain));
    }
    certificate_.begin(Direction::values, cycle_.sides, worst_, surpluses);
    if (!values_->prove(certificate_, x_, y_)) return false;
    std::swap(cycle_.strategy, worst_);
    make_balls([&](double size) { return carried.at(size); });
    return true;
  }

  /// Neighbouring components are often worth about the same.
  double first_guess() const {
    const double last = cycle_.x.empty() ? 0 : cycle_.x[0].mid;
    const auto agrees = [&](Ball<double> gain) { return gain.mid * last > 0; };
    return std::ranges::any_of(system_.gains, agrees) ? last : 0;
  }

  bool iterate_costs() {
    const auto chooses = [&](Local node) { return system_.rows(node).size() > 1; };
    const int side = cycle_.sides[*std::ranges::find_if(system_.nodes(), chooses)];
    for (Local row = 0; row < system_.row_count(); ++row) {
      if (!system_.leaves[row] && !(side * system_.gains[row].mid < 0)) return false;
    }
    return values_->solve_costs(x_, side);
  }

  Context<F>& context_;
  const F& field_ = context_.field;
  Cycle<F>& cycle_;
  System<F>& system_ = cycle_.system;
  LinearSolver<F> linear_{field_, context_.monitor, system_};
  PolicyIteration<F> policies_{field_, system_, linear_};
  Certificate<F> certificate_{field_, system_};
  std::optional<ValueIteration> values_;
  Vector<Floats<F>> x_;
  Vector<Floats<F>> y_;
  Real carried_ = 0.0;  // the most that was added to any radius beyond y
  Vector<F> padded_;    // gains other than the system's own
  Strategy worst_;      // a strategy other than the cycle's own
};

/// Names in a Solution how its largest cycle was solved.
class CycleNote {
 public:
  void add(const Graph& graph, Method method) {
    const bool iterates = method == Method::value_iteration || method == Method::iteration_on_costs;
    note_method(method);
    if (graph.has_choices() && !iterates) note_method(Method::policy_iteration);
    iterated_ = iterated_ || iterates;
    if (graph.size() <= largest_) return;
    largest_ = graph.size();
    method_ = iterates ? Method::value_iteration : method;
    iterates_policy_ = graph.has_choices() && !iterates;
  }

  void write(Solution& solution) const {
    solution.iterated = iterated_;
    if (largest_ == 0) return;
    solution.method += iterates_policy_ ? ", policy iteration and " : ", ";
    solution.method += name_of(method_);
    if (method_ != Method::elimination && method_ != Method::lifting)
      solution.method += " with a residual bound";
    solution.method += " on cycles";
  }

 private:
  Local largest_ = 0;
  Method method_ = Method::elimination;
  bool iterates_policy_ = false;
  bool iterated_ = false;
};

}  // namespace probdp::detail
