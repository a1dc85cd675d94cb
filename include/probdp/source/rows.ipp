#pragma once

#include "probdp/number/build.hpp"
#include "probdp/source/rows.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE void reject_edge_count() {
  throw LimitError("over 2^32 transitions would be held at once");
}

}  // namespace probdp::detail
