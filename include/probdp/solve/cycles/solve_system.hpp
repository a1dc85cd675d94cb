// The solution of a system in each kind of arithmetic: optimal, and proven.
#pragma once

#include "probdp/solve/cycles/certificate.hpp"

namespace probdp::detail {

template <Field F>
struct SystemSolution {
  Vector<F> x;
  Method method;
};

template <Field F>
bool leaves_for_sure(const System<F>& system, const Strategy& strategy) {
  Flags usable(system.row_count());
  Strategy leaving(system.size(), none);
  for (const Local node : system.nodes()) {
    usable[strategy[node]] = 1;
    if (!F::is_zero(system.exits[strategy[node]])) leaving[node] = strategy[node];
  }
  return GraphSearch(system).attract(leaving, usable).size() == system.size();
}

template <Field F>
Vector<Balls<double>> in_doubles(const Vector<F>& all) {
  Vector<Balls<double>> numbers;
  for (const auto& x : all) {
    numbers.push_back(F::is_zero(x) ? Ball<double>{}
                                    : Balls<double>::rounded(F::approximate(x), 4));
  }
  return numbers;
}

/// A strategy that is best as far as doubles show, which rounds in a slower field prove or mend.
template <Field F>
Strategy likely_best(Monitor& monitor, const System<F>& slow, const Sides& sides,
                     const Strategy& given) {
  using Doubles = Balls<double>;
  const System<Doubles> system{slow, in_doubles<F>(slow.weights), in_doubles<F>(slow.exits),
                               in_doubles<F>(slow.gains)};
  const Doubles field;
  LinearSolver<Doubles> solver(field, monitor, system, Direction::values);
  Strategy strategy = given;
  try {
    PolicyIteration<Doubles>(field, system, solver).run(system.gains, sides, strategy);
  } catch (const NeedsPrecision&) {
    return given;
  }
  return leaves_for_sure(slow, strategy) ? strategy : given;
}

template <BallField F>
SystemSolution<F> solve_system(Job<F>& job, const System<F>& system, Direction direction,
                               const Sides& sides, Strategy& strategy) {
  LinearSolver<F> solver(job.field, job.monitor, system, direction);
  PolicyIteration<F> iteration(job.field, system, solver);
  if constexpr (std::same_as<F, WideBalls>) {
    if (system.has_choices()) strategy = likely_best(job.monitor, system, sides, strategy);
  }
  do {
    if (!system.has_choices()) {
      if (auto x = solver.enclose(strategy, system.gains)) return {std::move(*x), solver.method()};
    }
    Vector<F> x = iteration.run(system.gains, sides, strategy);
    if (!system.has_choices()) {  // the solver may have turned to elimination meanwhile
      if (auto balls = solver.enclose(strategy, system.gains)) {
        return {std::move(*balls), solver.method()};
      }
    }
    if (Certificate<F>(job.field, system, direction, iteration).prove(sides, strategy, x)) {
      return {std::move(x), solver.method()};
    }
  } while (solver.give_up_method());
  throw NeedsPrecision();
}

inline SystemSolution<Fractions> solve_system(Job<Fractions>& job, const System<Fractions>& system,
                                              Direction direction, const Sides& sides,
                                              Strategy& strategy) {
  if (system.has_choices()) strategy = likely_best(job.monitor, system, sides, strategy);
  LinearSolver<Fractions> solver(job.field, job.monitor, system, direction);
  return {PolicyIteration(job.field, system, solver).run(system.gains, sides, strategy),
          solver.method()};
}

/// Residues have no order, so any choices were fixed beforehand.
inline SystemSolution<Residues> solve_system(Job<Residues>& job, const System<Residues>& system,
                                             Direction direction, const Sides& /*sides*/,
                                             const Strategy& strategy) {
  LinearSolver<Residues> solver(job.field, job.monitor, system, direction);
  return {solver.solve(strategy, system.gains), solver.method()};
}

/// Names in a Solution how its largest cycle was solved.
class CycleNote {
 public:
  void add(const Graph& graph, Method method) {
    note_method(method);
    if (graph.has_choices()) note_method(Method::policy_iteration);
    if (graph.size() <= largest_) return;
    largest_ = graph.size();
    text_ = graph.has_choices() ? ", policy iteration and " : ", ";
    text_ += method_names.at(static_cast<std::size_t>(method));
    if (method == Method::sparse_factors || method == Method::bicgstab)
      text_ += " with a residual bound";
    text_ += " on cycles";
  }
  const std::string& text() const { return text_; }

 private:
  Local largest_ = 0;
  std::string text_;
};

}  // namespace probdp::detail
