#pragma once

#include "probdp/number/build.hpp"
#include "probdp/number/ratio.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE void ratio_overflow() {
  throw Error("a Ratio overflowed 64 bits; use probdp::Rational for this number");
}

}  // namespace probdp::detail

namespace probdp {

PROBDP_COMPILED_ONCE Ratio::operator boost::multiprecision::gmp_rational() const {
  return Rational(detail::Integer(parts_.num), detail::Integer(parts_.den)).backend();
}

PROBDP_COMPILED_ONCE std::string Ratio::text() const { return Rational(*this).str(); }

}  // namespace probdp
