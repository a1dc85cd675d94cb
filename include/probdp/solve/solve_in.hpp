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

/// Adds to what a method found all that its problem and its view say.
void finish(Solution& solution, const Problem& problem, const View& view);

/// For a cycle that the model's own bounds leave without a proof, at any precision.
[[noreturn]] void reject_wide_bounds();

/// The same problem, for an attempt that is worth only so much work, and reads every state.
Problem within_budget(Problem problem, double work);

}  // namespace probdp::detail
