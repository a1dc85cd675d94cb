// The definition for entry.hpp.
#pragma once

#include "probdp/solve/entry.hpp"
#include "probdp/solve/modular.hpp"
#include "probdp/solve/policy.hpp"
#include "probdp/solve/truncation.hpp"

#ifndef PROBDP_PREBUILT
#include "probdp/solve/methods.hpp"
#endif

namespace probdp::detail {

template <Arithmetic::Kind Kind, ProblemType P>
Solution solve_as(const P& problem) {
  const DefaultFloatingPoint guard;
  check(problem);
  if constexpr (Kind == Arithmetic::Kind::floating) {
    if (problem.engine == Engine::paths) return list_paths_floating(problem);
    Solution solution =
        problem.options.negligible > 0 ? solve_truncated(problem) : solve_floating(problem);
    if (problem.has_choices()) settle_doubts(problem, solution);
    return solution;
  } else if constexpr (Kind == Arithmetic::Kind::exact) {
    return solve_in(Fractions(), problem);
  } else {
    return solve_modular(problem);
  }
}

}  // namespace probdp::detail
