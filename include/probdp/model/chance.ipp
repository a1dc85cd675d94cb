#pragma once

#include "probdp/model/chance.hpp"
#include "probdp/number/build.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE const Rational* Given::copy_of(const Rational& x) { return new Rational(x); }

PROBDP_COMPILED_ONCE void Given::hold(Kind kind, const Rational& x) {
  kind_ = kind;
  big_ = copy_of(x);
}

PROBDP_COMPILED_ONCE void Given::hold_real(const Wide& x) {
  x.finite() ? hold(Kind::big_real, x.to_rational()) : void(kind_ = Kind::not_finite);
}

PROBDP_COMPILED_ONCE void Given::release() { delete big_; }

}  // namespace probdp::detail
