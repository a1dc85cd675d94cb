// The doors into the solvers. With PROBDP_PREBUILT, which the CMake target defines, they come
// ready-made from the library; otherwise each is compiled in the files that use it.
#pragma once

#include "probdp/solve/solve_in.hpp"

namespace probdp::detail {

template <Arithmetic::Kind, ProblemType P>
Solution solve_as(const P& problem);

/// With the arithmetic chosen at run time.
Solution solve(const ProblemType auto& problem) {
  using Kind = Arithmetic::Kind;
  switch (problem.arithmetic.kind) {
    case Kind::floating: return solve_as<Kind::floating>(problem);
    case Kind::exact: return solve_as<Kind::exact>(problem);
    default: return solve_as<Kind::modular>(problem);
  }
}

}  // namespace probdp::detail

#ifndef PROBDP_PREBUILT
#include "probdp/solve/solve.hpp"
#endif
