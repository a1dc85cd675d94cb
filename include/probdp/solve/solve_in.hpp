// One attempt at a problem, in one field. With PROBDP_PREBUILT each field's is ready-made.
#pragma once

#include "probdp/number/fractions.hpp"
#include "probdp/number/shared.hpp"
#include "probdp/number/wide_balls.hpp"
#include "probdp/solve/numbers.hpp"
#include "probdp/solve/problem.hpp"
#include "probdp/solve/solution.hpp"

namespace probdp::detail {

/// Defined in methods.hpp.
template <Field F>
Solution solve_in(const F& field, const Problem& problem);

inline Solution solve_in_bits(const Problem& problem, long bits) {
  if (bits <= Balls<double>::bits()) return solve_in(Balls<double>(), problem);
  if (bits <= Balls<Extended>::bits()) return solve_in(Balls<Extended>(), problem);
  return solve_in(WideBalls(bits), problem);
}

/// The same problem, for an attempt that is worth only so much work, and reads every state.
inline Problem within_budget(Problem problem, double work) {
  problem.budget = std::min(problem.budget, work);
  problem.shortcuts = false;
  return problem;
}

}  // namespace probdp::detail
