#pragma once

#include "probdp/number/build.hpp"
#include "probdp/source/state_store.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE void reject_state_count() {
  throw LimitError("the model has over 2^31 states; use a smaller one");
}

}  // namespace probdp::detail
