// How the code is being compiled.
#pragma once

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
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    __FINITE_MATH_ONLY__
static constexpr bool ieee_arithmetic = false;
#else
static constexpr bool ieee_arithmetic = true;
#endif

/// Set before main if any file lacks it. The linker may give that file's inline code to all.
inline bool fast_math_in_program = false;
[[maybe_unused]] static const bool fast_math_noted =
    !ieee_arithmetic && (fast_math_in_program = true);

inline void require_ieee_arithmetic() {
  if (!fast_math_in_program) return;
  throw Error(
      "-ffast-math voids the error bounds; compile every file that includes probdp without it");
}

}  // namespace probdp::detail
