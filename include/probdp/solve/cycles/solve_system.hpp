// The solution of a system in each kind of arithmetic: optimal, and proven.
#pragma once

#include "probdp/solve/cycles/certificate.hpp"

namespace probdp::detail {

template <Field F>
struct SystemSolution {
  Vector<F> x;
  const char* method;
};

template <BallField F>
SystemSolution<F> solve_system(Job<F>& job, const System<F>& system, Direction direction,
                               const Sides& sides, Strategy& strategy) {
  LinearSolver<F> solver(job.field, job.monitor, system, direction);
  PolicyIteration<F> iteration(job.field, system, solver);
  do {
    if (!system.has_choices()) {
      if (auto x = solver.enclose(strategy, system.gains)) return {std::move(*x), solver.method()};
    }
    Vector<F> x = iteration.run(system.gains, sides, strategy);
    if (!system.has_choices()) {  // the solver may have turned to elimination meanwhile
      if (auto balls = solver.enclose(strategy, system.gains))
        return {std::move(*balls), solver.method()};
    }
    if (Certificate<F>(job.field, system, direction, iteration).prove(sides, strategy, x)) {
      return {std::move(x), solver.method()};
    }
  } while (solver.give_up_method());
  throw NeedsPrecision();
}

inline bool leaves_for_sure(const System<Fractions>& system, const Strategy& strategy) {
  Flags usable(system.row_count());
  Strategy leaving(system.size(), none);
  for (const Local node : system.nodes()) {
    usable[strategy[node]] = 1;
    if (!Fractions::is_zero(system.exits[strategy[node]])) leaving[node] = strategy[node];
  }
  return GraphSearch(system).attract(leaving, usable).size() == system.size();
}

/// A strategy that is best as far as doubles show, which exact rounds then prove or mend.
inline Strategy likely_best(Monitor& monitor, const System<Fractions>& exact, const Sides& sides,
                            const Strategy& given) {
  using Doubles = Balls<double>;
  const auto rounded = [](const Vector<Fractions>& all) {
    Vector<Doubles> numbers;
    for (const Fraction& x : all) {
      numbers.push_back(Fractions::is_zero(x) ? Ball<double>{}
                                              : Doubles::rounded(Fractions::approximate(x), 4));
    }
    return numbers;
  };
  const System<Doubles> system{exact, rounded(exact.weights), rounded(exact.exits),
                               rounded(exact.gains)};
  const Doubles field;
  LinearSolver<Doubles> solver(field, monitor, system, Direction::values);
  Strategy strategy = given;
  try {
    PolicyIteration<Doubles>(field, system, solver).run(system.gains, sides, strategy);
  } catch (const NeedsPrecision&) {
    return given;
  }
  return leaves_for_sure(exact, strategy) ? strategy : given;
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
  void add(const Graph& graph, const char* method) {
    if (graph.size() <= largest_) return;
    largest_ = graph.size();
    text_ =
        std::string(graph.has_choices() ? ", policy iteration and " : ", ") + method + " on cycles";
  }
  const std::string& text() const { return text_; }

 private:
  Local largest_ = 0;
  std::string text_;
};

}  // namespace probdp::detail
