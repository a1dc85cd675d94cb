#pragma once

#include "probdp/number/build.hpp"
#include "probdp/number/rational.hpp"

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

PROBDP_COMPILED_ONCE std::string brief(const Rational& x) {
  const std::size_t size = mpz_size(mpq_numref(raw(x))) + mpz_size(mpq_denref(raw(x)));
  if (size <= 4) return x.str();
  return std::string("about ").append(boost::multiprecision::mpf_float_50(x).str(25));
}

}  // namespace probdp::detail

namespace probdp {

PROBDP_COMPILED_ONCE Rational parse_rational(std::string_view text) {
  return detail::to_rational(detail::NumeralScanner(text).scan());
}

}  // namespace probdp
