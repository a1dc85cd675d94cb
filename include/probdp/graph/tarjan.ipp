#pragma once

#include "probdp/graph/tarjan.hpp"
#include "probdp/number/build.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE Node Members::some_state() const {
  return *std::ranges::find_if_not(nodes.rbegin(), nodes.rend(), is_sum);
}

}  // namespace probdp::detail
