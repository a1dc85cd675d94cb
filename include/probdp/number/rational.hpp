#pragma once

#include <boost/multiprecision/gmp.hpp>
#include <boost/version.hpp>
#include <string>
#include <string_view>

#include "probdp/number/numeral.hpp"

static_assert(BOOST_VERSION >= 108100,
              "probdp needs Boost 1.81 or later (Debian 12: libboost1.81-dev); earlier versions "
              "compute Rational(1, -2) wrongly");

namespace probdp {

/// An exact fraction of any size, always in lowest terms.
using Rational = boost::multiprecision::number<boost::multiprecision::gmp_rational,
                                               boost::multiprecision::et_off>;

namespace detail {

using Integer =
    boost::multiprecision::number<boost::multiprecision::gmp_int, boost::multiprecision::et_off>;

inline mpz_ptr raw(Integer& x) { return x.backend().data(); }
inline mpz_srcptr raw(const Integer& x) { return x.backend().data(); }
inline mpq_ptr raw(Rational& x) { return x.backend().data(); }
inline mpq_srcptr raw(const Rational& x) { return x.backend().data(); }

inline Rational to_rational(const Decimal& decimal) {
  Integer digits;
  const std::string text = std::string("0").append(decimal.whole) + std::string(decimal.fraction);
  mpz_set_str(raw(digits), text.c_str(), 10);
  const Integer scale = pow(Integer(10), static_cast<unsigned>(std::abs(decimal.exponent)));
  return decimal.exponent < 0 ? Rational(digits, scale) : Rational(digits * scale);
}

inline Rational to_rational(const Numeral& numeral) {
  const Rational size = to_rational(numeral.top) / to_rational(numeral.bottom);
  return numeral.negative ? -size : size;
}

/// A fraction for a message: whole if it is short, else its leading digits.
[[gnu::noinline, gnu::cold]] inline std::string brief(const Rational& x) {
  const std::size_t size = mpz_size(mpq_numref(raw(x))) + mpz_size(mpq_denref(raw(x)));
  if (size <= 4) return x.str();
  return std::string("about ").append(boost::multiprecision::mpf_float_50(x).str(25));
}

}  // namespace detail

/// Reads 0.1, 1/3, 5e-8 or 12.5% exactly. Throws `Error` on anything else.
inline Rational parse_rational(std::string_view text) {
  return detail::to_rational(detail::NumeralScanner(text).scan());
}

}  // namespace probdp
