// Numbers as decimal text, whatever the locale.
#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <tuple>

#include "probdp/number/answer.hpp"

namespace probdp::detail {

/// A finite number that is not 0.
struct Digits {
  bool negative = false;
  std::string digits;  // the first is not 0
  long power = 0;      // of ten, of the first digit

  /// `count` of them, rounded as `mode` says.
  static Digits of(const Wide& x, long count, mpfr_rnd_t mode = MPFR_RNDN);

  Digits trimmed() const;

  /// For two that are trimmed.
  bool is_below(const Digits& other) const;

  /// Positional where that is short.
  std::string text() const;
};

inline bool has_digits(const Wide& x) { return x.finite() && !x.zero(); }

/// `x` to `count` significant digits, rounded as `mode` says.
std::string decimal(const Wide& x, long count, mpfr_rnd_t mode = MPFR_RNDN,
                    bool keep_zeros = false);

Digits shortest_digits(double x);

/// The fewest digits that read back as the same double. A number beyond the range of doubles is
/// first brought into it by a power of ten, which its neighbours in a table mostly share.
Digits shortest_digits(const Wide& x);

std::string shortest_decimal(const Wide& x);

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
