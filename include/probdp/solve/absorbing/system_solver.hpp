// The solution of a component's system, optimal and proven.
//
// Residues use elimination. Fractions use p-adic lifting, or elimination on a tiny system. Floating
// point takes the first of these that applies and does not give up:
//
//   value iteration   doubles, for pull in a large model, with choices or where elimination would
//                     not be thin (may_iterate)
//   elimination       in the order of the nodes, where that is thin (LinearSolver::is_thin)
//   dense factors     a system that is dense (this and the rest: LinearSolver::choose)
//   multigrid         a large system
//   elimination       in a sparse order, where that costs less than setting Eigen up
//   sparse factors    any other
//
// With choices, all but value iteration run under policy iteration, which starts from what value
// iteration found. Storage is kept from one component to the next, so a small one allocates
// nothing.
#pragma once

#include "probdp/solve/absorbing/floating_solver.hpp"
#include "probdp/solve/context.hpp"

namespace probdp::detail {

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
      cycle_.x = iterate_policy(context_.field, system_, cycle_.sides, cycle_.strategy,
                                [&](const Strategy& strategy) {
                                  Vector<F> x;
                                  for (const Local node : system_.nodes())
                                    x.push_back(system_.gains[row_of(strategy, node)]);
                                  if (lifts) {
                                    return solve_by_lifting(context_.monitor, system_, strategy,
                                                            orderings_, direction, x);
                                  }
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
class SystemSolver<F> : public FloatingSolver<F> {
 public:
  using FloatingSolver<F>::FloatingSolver;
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

  void write(Solution& solution) const;

 private:
  Local largest_ = 0;
  Method method_ = Method::elimination;
  bool iterates_policy_ = false;
  bool iterated_ = false;
};

}  // namespace probdp::detail
