#pragma once

#include "probdp/number/build.hpp"
#include "probdp/number/proven.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE void reject_infinite_result() {
  throw Error("the result is infinite, so no Proven can hold it; ask infinite() first");
}

PROBDP_COMPILED_ONCE void reject_division_by_zero() {
  throw Error("a Proven is divided by exactly 0; check what it is divided by");
}

}  // namespace probdp::detail
