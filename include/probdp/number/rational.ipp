#pragma once

#include <array>
#include <charconv>
#include <cmath>

#include "probdp/number/build.hpp"
#include "probdp/number/rational.hpp"
#include "probdp/number/wide.hpp"
#include "probdp/number/wording.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE Rational to_rational(const Decimal& decimal) {
  Integer digits;
  const std::string text = std::string("0").append(decimal.whole) + std::string(decimal.fraction);
  mpz_set_str(raw(digits), text.c_str(), 10);
  const Integer scale = pow(Integer(10), static_cast<unsigned>(std::abs(decimal.exponent)));
  return decimal.exponent < 0 ? Rational(digits, scale) : Rational(digits * scale);
}

PROBDP_COMPILED_ONCE Rational to_rational(const Numeral& numeral) {
  const Rational size = to_rational(numeral.top) / to_rational(numeral.bottom);
  return numeral.negative ? -size : size;
}

PROBDP_COMPILED_ONCE double nearest_double(const Rational& x) {
  return Wide(x, std::numeric_limits<double>::digits, MPFR_RNDN).to<double>();
}

PROBDP_COMPILED_ONCE std::string double_text(const Rational& x) {
  std::array<char, 32> text{};
  std::to_chars(text.begin(), text.end() - 1, nearest_double(x));
  return text.data();
}

PROBDP_COMPILED_ONCE bool is_short_decimal(const Rational& x) {
  if (denominator(x) == 1) return true;
  return std::isfinite(nearest_double(x)) && parse_rational(double_text(x)) == x;
}

PROBDP_COMPILED_ONCE std::string brief(const Rational& x) {
  constexpr int least_with_three_digits = 100;
  constexpr std::size_t longest_fraction = 24;
  constexpr int leading_digits = 17;
  const bool is_everyday_fraction =
      abs(numerator(x)) < least_with_three_digits && denominator(x) < least_with_three_digits;
  if (is_everyday_fraction) return x.str();
  const double near = nearest_double(x);
  const bool is_a_double = std::isfinite(near) && Rational(near) == x;
  if (denominator(x) != 1 && (is_a_double || is_short_decimal(x))) return double_text(x);
  const std::size_t digits =
      mpz_sizeinbase(mpq_numref(raw(x)), 10) + mpz_sizeinbase(mpq_denref(raw(x)), 10);
  if (digits <= longest_fraction) return x.str();
  return "about " + boost::multiprecision::mpf_float_50(x).str(leading_digits);
}

PROBDP_COMPILED_ONCE std::string with_decimal(const Rational& x) {
  if (speaks_of_flags() && denominator(x) != 1 && is_short_decimal(x)) return double_text(x);
  const std::string text = brief(x);
  return text.find('/') == std::string::npos ? text : text + " (" + double_text(x) + ")";
}

}  // namespace probdp::detail

namespace probdp {

PROBDP_COMPILED_ONCE Rational parse_rational(std::string_view text) {
  return detail::to_rational(detail::NumeralScanner(text).scan());
}

}  // namespace probdp
