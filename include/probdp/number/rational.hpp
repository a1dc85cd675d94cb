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

Rational to_rational(const Decimal& decimal);
Rational to_rational(const Numeral& numeral);

double nearest_double(const Rational& x);

/// The fewest digits that read back as that double.
std::string double_text(const Rational& x);

/// Whether those digits are `x` itself. So 0.5 and 3.0 mean the same in binary and in decimal, and
/// the double 0.1 does not.
bool is_short_decimal(const Rational& x);

/// A number as someone would have written it: 7/8, 666.67 or 100/103. A long one is cut short.
[[gnu::cold]] std::string brief(const Rational& x);

/// The same for a message, where a fraction is followed by its decimal. At the command, where
/// numbers are mostly typed as decimals, one that ends stands alone.
[[gnu::cold]] std::string with_decimal(const Rational& x);

}  // namespace detail

/// Reads 0.1, 1/3, 5e-8 or 12.5% exactly. Throws `Error` on anything else.
Rational parse_rational(std::string_view text);

}  // namespace probdp
