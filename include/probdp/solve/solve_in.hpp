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

Solution solve_in_bits(const Problem& problem, long bits);

/// The same problem, for an attempt that is worth only so much work, and reads every state.
Problem within_budget(Problem problem, double work);

}  // namespace probdp::detail
