#pragma once

#include "probdp/number/build.hpp"
#include "probdp/solve/solve_in.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE Solution solve_in_bits(const Problem& problem, long bits) {
  if (bits <= Balls<double>::bits()) return solve_in(Balls<double>(), problem);
  if (bits <= Balls<Extended>::bits()) return solve_in(Balls<Extended>(), problem);
  return solve_in(WideBalls(bits), problem);
}

PROBDP_COMPILED_ONCE Problem within_budget(Problem problem, double work) {
  problem.budget = std::min(problem.budget, work);
  problem.shortcuts = false;
  return problem;
}

}  // namespace probdp::detail
