#pragma once

#include "probdp/number/answer.hpp"
#include "probdp/number/build.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE Estimate Estimate::around(const Wide& mid, const Wide& radius) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (!mid.finite() || !radius.finite()) return {mid, -infinity, infinity};
  return {mid, Wide::apply(mpfr_sub, mid, radius, MPFR_RNDD),
          Wide::apply(mpfr_add, mid, radius, MPFR_RNDU)};
}

PROBDP_COMPILED_ONCE Estimate Estimate::of(const Rational& x, long bits) {
  return {{x, bits, MPFR_RNDN}, {x, bits, MPFR_RNDD}, {x, bits, MPFR_RNDU}};
}

PROBDP_COMPILED_ONCE Wide Estimate::width() const {
  return Wide::apply(mpfr_sub, upper, lower, MPFR_RNDU);
}

PROBDP_COMPILED_ONCE Wide Estimate::greatest_size() const {
  return std::max(abs(lower), abs(upper));
}

PROBDP_COMPILED_ONCE Wide Estimate::least_size() const {
  return lower.sign() * upper.sign() > 0 ? std::min(abs(lower), abs(upper)) : Wide();
}

PROBDP_COMPILED_ONCE void reject_infinite() {
  throw Error("the value is infinite, which this number type cannot hold; ask infinite() first");
}

}  // namespace probdp::detail
