// Numbers as decimal text, whatever the locale.
#pragma once

#include <array>
#include <charconv>
#include <string>

#include "probdp/number/answer.hpp"

namespace probdp::detail {

/// `digits` times ten to the `power` of the first digit; positional where that is short.
inline std::string place_point(std::string digits, long power) {
  const auto count = static_cast<long>(digits.size());
  if (power < -5 || power >= std::max(count, 17L)) {
    if (count > 1) digits.insert(1, ".");
    return digits + (power < 0 ? "e" : "e+") + std::to_string(power);
  }
  if (power < 0) return "0." + std::string(static_cast<std::size_t>(-power - 1), '0') + digits;
  if (count <= power + 1) {
    return digits + std::string(static_cast<std::size_t>(power + 1 - count), '0');
  }
  return digits.insert(static_cast<std::size_t>(power + 1), ".");
}

/// `x` to `count` significant digits, rounded as `mode` says.
inline std::string decimal(const Wide& x, long count, mpfr_rnd_t mode = MPFR_RNDN,
                           bool keep_zeros = false) {
  if (mpfr_nan_p(x.get()) != 0) return "nan";
  if (x.zero()) return "0";
  const std::string sign = x.sign() < 0 ? "-" : "";
  if (!x.finite()) return sign + "inf";
  std::string digits(static_cast<std::size_t>(count) + 8, '\0');
  mpfr_exp_t power = 0;
  mpfr_get_str(digits.data(), &power, 10, static_cast<std::size_t>(count), x.get(), mode);
  digits = digits.substr(sign.size(), static_cast<std::size_t>(count));
  if (!keep_zeros) digits.erase(digits.find_last_not_of('0') + 1);
  return sign + place_point(digits, power - 1);
}

/// The fewest digits that read back as the same 53-bit number, whatever its exponent.
inline std::string shortest_decimal(Wide x) {
  x = x.rounded(53, MPFR_RNDN);
  Wide back(0.0, 53);
  for (long count = 15; count < 17; ++count) {
    std::string text = decimal(x, count);
    mpfr_set_str(back.get(), text.c_str(), 10, MPFR_RNDN);
    if (back == x) return text;
  }
  return decimal(x, 17);
}

/// An answer as the command prints it. The bounds are empty in exact arithmetic.
struct AnswerText {
  std::string value;
  std::string lower = {};
  std::string upper = {};
};

/// `digits` is 0 for a double. The bounds are rounded outward and hold the printed value too.
inline AnswerText estimate_text(const Estimate& x, long digits) {
  const long count = digits == 0 ? 17 : digits + 3;
  AnswerText text{
      digits == 0 ? shortest_decimal(x.value) : decimal(x.value, digits, MPFR_RNDN, true),
      decimal(x.lower, count, MPFR_RNDD), decimal(x.upper, count, MPFR_RNDU)};
  const auto read = [&](const std::string& number) {
    Wide back(0.0, 4 * count + 16);
    mpfr_set_str(back.get(), number.c_str(), 10, MPFR_RNDN);
    return back;
  };
  if (read(text.value) < read(text.lower)) text.lower = text.value;
  if (read(text.value) > read(text.upper)) text.upper = text.value;
  return text;
}

inline AnswerText answer_text(const Answer& answer, long digits, bool inexact) {
  if (const auto* estimate = std::get_if<Estimate>(&answer)) {
    return estimate_text(*estimate, digits);
  }
  if (const auto* exact = std::get_if<Rational>(&answer)) return {exact->str()};
  if (const auto* residue = std::get_if<Residue>(&answer)) return {std::to_string(residue->value)};
  const std::string infinity = infinite_sign(answer) > 0 ? "inf" : "-inf";
  return inexact ? AnswerText{infinity, infinity, infinity} : AnswerText{infinity};
}

}  // namespace probdp::detail
