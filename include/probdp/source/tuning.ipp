#pragma once

#include "probdp/number/build.hpp"
#include "probdp/source/tuning.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE void note_declined(Method method, const char* why) {
  if (declined_methods != nullptr) declined_methods->emplace_back(method, why);
}

}  // namespace probdp::detail
