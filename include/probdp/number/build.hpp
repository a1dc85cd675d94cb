// How the code is being compiled.
#pragma once

#include <limits>

// Marks a definition in an .ipp file. With PROBDP_PREBUILT, which the CMake target defines, only
// the library compiles those files. Without it, probdp.hpp includes them all. None is ever inlined,
// so the loops that call one come out the same whichever file they share with it. The second macro
// is for `= default`, where g++ warns of that attribute.
#ifdef PROBDP_PREBUILT
#define PROBDP_COMPILED_ONCE [[gnu::noinline]]
#define PROBDP_DEFAULTED_ONCE
#else
#define PROBDP_COMPILED_ONCE [[gnu::noinline]] inline
#define PROBDP_DEFAULTED_ONCE inline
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

void require_ieee_arithmetic();

// _GLIBCXX_DEBUG changes the layout of the containers that a file shares with the library. This has
// the linker refuse the pair, by name, unless the library was built with it too.
#if defined(_GLIBCXX_DEBUG) && defined(PROBDP_PREBUILT)
bool library_built_with_GLIBCXX_DEBUG() noexcept;
[[maybe_unused]] static const bool library_matches = library_built_with_GLIBCXX_DEBUG();
#endif

}  // namespace probdp::detail
