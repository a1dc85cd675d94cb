#pragma once

#include "probdp/number/build.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE void require_ieee_arithmetic() {
  if (!fast_math_in_program) return;
  throw Error(
      "-ffast-math voids the error bounds, as does #pragma GCC optimize(\"Ofast\"); compile every "
      "file that includes probdp without them, or put the pragma after the #include");
}

#if defined(_GLIBCXX_DEBUG) && defined(PROBDP_PREBUILT)
bool library_built_with_GLIBCXX_DEBUG() noexcept { return true; }
#endif

}  // namespace probdp::detail
