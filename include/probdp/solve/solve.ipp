#pragma once

#include "probdp/number/build.hpp"
#include "probdp/solve/modular.hpp"
#include "probdp/solve/policy.hpp"
#include "probdp/solve/solve.hpp"
#include "probdp/solve/truncation.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE Solution solve(const Problem& problem) {
  const DefaultFloatingPoint guard;
  check(problem);
  if (problem.arithmetic.kind == Arithmetic::Kind::exact) return solve_in(Fractions(), problem);
  if (problem.arithmetic.kind == Arithmetic::Kind::modular) return solve_modular(problem);
  if (problem.engine == Engine::paths) return list_paths_floating(problem);
  Solution solution =
      problem.options.negligible > 0 ? solve_truncated(problem) : solve_floating(problem);
  if (problem.has_choices()) settle_doubts(problem, solution);
  return solution;
}

}  // namespace probdp::detail
