#pragma once

#include "probdp/model/point.hpp"
#include "probdp/number/build.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE void coordinate_overflow() {
  throw Error("a state's coordinate overflowed its type; use a wider integer, or stop sooner");
}

}  // namespace probdp::detail
