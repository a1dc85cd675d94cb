// Numbers as decimal text, whatever the locale.
#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>

#include "probdp/number/answer.hpp"

namespace probdp::detail {

inline bool has_digits(const Wide& x) { return x.finite() && !x.zero(); }

/// `x` to `count` significant digits, rounded as `mode` says.
std::string decimal(const Wide& x, long count, mpfr_rnd_t mode = MPFR_RNDN,
                    bool keep_zeros = false);

/// The fewest digits that read back as the same double. A number beyond the range of doubles has
/// those of the double that a power of ten makes of it.
std::string shortest_decimal(const Wide& x);

/// The power of ten of the first digit of a number that has digits. The double nearest to 1e-6
/// gives -6, on whichever side it lies.
long leading_power(const Wide& x);

/// An answer as the command prints it. The bounds are empty in exact arithmetic.
struct AnswerText {
  std::string value;
  std::string lower = {};
  std::string upper = {};
};

/// `digits` is 0 for a double.
std::string value_text(const Estimate& x, long digits);

/// The same, with bounds that are rounded outward and hold the printed value too.
AnswerText estimate_text(const Estimate& x, long digits);

AnswerText answer_text(const Answer& answer, long digits, bool inexact);

}  // namespace probdp::detail
