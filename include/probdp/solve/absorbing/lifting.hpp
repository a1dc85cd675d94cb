// Exact solution by Dixon's p-adic lifting: factor once modulo a prime, find the solution digit by
// digit in that base, reconstruct the fractions, and check them against the equations.
#pragma once

#include "probdp/number/fractions.hpp"
#include "probdp/solve/absorbing/elimination.hpp"

namespace probdp::detail {

/// For the rows of `strategy`, with `given` as their gains.
Vector<Fractions> solve_by_lifting(Monitor& monitor, const System<Fractions>& system,
                                   const Strategy& strategy, Orderings& orderings,
                                   Direction direction, const Vector<Fractions>& given);

}  // namespace probdp::detail
