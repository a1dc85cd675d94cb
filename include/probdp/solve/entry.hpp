// The doors into the solvers. With PROBDP_PREBUILT, which the CMake target defines, they come
// ready-made from the library; otherwise each is compiled in the files that use it.
#pragma once

#include "probdp/solve/solution.hpp"

namespace probdp::detail {

template <Arithmetic::Kind>
Solution solve(Process& process, const Request& request);

}  // namespace probdp::detail

#ifndef PROBDP_PREBUILT
#include "probdp/solve/solve.hpp"
#endif
