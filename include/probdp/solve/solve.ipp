#pragma once

#include "probdp/number/build.hpp"
#include "probdp/solve/modular.hpp"
#include "probdp/solve/policy.hpp"
#include "probdp/solve/solve.hpp"
#include "probdp/solve/spelled_out.hpp"
#include "probdp/solve/truncation.hpp"

namespace probdp::detail {

/// In the field that its arithmetic calls for.
inline Solution solve_once(const Problem& problem) {
  if (problem.arithmetic.kind == Arithmetic::Kind::exact) return solve_in(Fractions(), problem);
  if (problem.arithmetic.kind == Arithmetic::Kind::modular) return solve_modular(problem);
  if (problem.engine == Engine::paths) return list_paths_floating(problem);
  Solution solution =
      problem.options.negligible > 0 ? solve_truncated(problem) : solve_floating(problem);
  if (problem.has_choices()) settle_doubts(problem, solution);
  return solution;
}

/// With an event or a discount, the mass that gives a push its table does not give its value. The
/// table comes last, as a push may renumber the states.
inline Solution push_value_and_table(const Problem& problem) {
  Problem for_value = problem;
  for_value.options.keep_steps = for_value.options.every_state = for_value.whole_table = false;
  if (problem.source->has_event()) for_value.engine = Engine::pull;
  Solution valued = solve_once(for_value);
  valued.columns.clear();
  Problem for_table = problem;
  for_table.goal = Goal::stops;
  Solution solution = solve_once(for_table);
  solution.value = std::move(valued.value);
  solution.tight = valued.tight;
  solution.has_value = valued.has_value;
  solution.payoff_signs = valued.payoff_signs;
  solution.reward_signs = valued.reward_signs;
  if (valued.method != solution.method) solution.method = valued.method + "; " + solution.method;
  return solution;
}

PROBDP_COMPILED_ONCE Solution solve(const Problem& problem) {
  const DefaultFloatingPoint guard;
  check(problem);
  if (problem.source->has_event() || problem.is_discounted()) {
    if (problem.question == Question::count) return solve(spelled_out(problem, Spelling::moves));
    if (problem.engine == Engine::paths) return solve(spelled_out(problem, Spelling::exactly));
    if (problem.engine == Engine::push && problem.goal == Goal::value)
      return push_value_and_table(problem);
  }
  return solve_once(problem);
}

}  // namespace probdp::detail
