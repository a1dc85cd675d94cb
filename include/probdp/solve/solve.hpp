// The door into the solvers.
#pragma once

#include "probdp/solve/problem.hpp"
#include "probdp/solve/solution.hpp"

namespace probdp::detail {

Solution solve(const Problem& problem);

}  // namespace probdp::detail
