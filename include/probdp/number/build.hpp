// How the code is being compiled.
#pragma once

#include <limits>

// With PROBDP_PREBUILT, which the CMake target defines, a function so marked comes ready-made from
// the library, and users' files see only its declaration.
#ifdef PROBDP_PREBUILT
#define PROBDP_COMPILED_ONCE
#else
#define PROBDP_COMPILED_ONCE inline
#endif

#include "probdp/number/error.hpp"

namespace probdp::detail {

/// False under -ffast-math and its parts. Each file has its own, as flags may differ between files.
/// `#pragma GCC optimize` turns them on and defines no macro, so this also tries what each allows.
static inline bool keeps_ieee_arithmetic() noexcept {
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    __FINITE_MATH_ONLY__
  return false;
#else
  const volatile double unforeseen = 5;
  const double five = unforeseen;
  const double large = five * 0x1p60;
  const double nan = five * std::numeric_limits<double>::quiet_NaN();
  const volatile double three = 3;
  const bool reassociates = (large + five) - large == five;
  const bool multiplies_by_reciprocals = five / 3 != five / three;
  return !reassociates && !multiplies_by_reciprocals && __builtin_isnan(nan) != 0;
#endif
}

/// Set before main if any file lacks it. The linker may give that file's inline code to all.
inline bool fast_math_in_program = false;
[[maybe_unused]] static const bool fast_math_noted =
    !keeps_ieee_arithmetic() && (fast_math_in_program = true);

inline void require_ieee_arithmetic() {
  if (!fast_math_in_program) return;
  throw Error(
      "-ffast-math voids the error bounds, as does #pragma GCC optimize(\"Ofast\"); compile every "
      "file that includes probdp without them, or put the pragma after the #include");
}

}  // namespace probdp::detail
