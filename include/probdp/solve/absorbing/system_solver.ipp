#pragma once

#include "probdp/number/build.hpp"
#include "probdp/solve/absorbing/system_solver.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE void CycleNote::write(Solution& solution) const {
  solution.iterated = iterated_;
  if (largest_ == 0) return;
  solution.method += iterates_policy_ ? ", policy iteration and " : ", ";
  solution.method += name_of(method_);
  if (method_ != Method::elimination && method_ != Method::lifting)
    solution.method += " with a residual bound";
  solution.method += " on cycles";
}

}  // namespace probdp::detail
