#pragma once

#include "probdp/model/chance.hpp"
#include "probdp/number/build.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE Bounds Given::bounds() const {
  if (kind_ == Kind::ratio) return {ratio_, ratio_};
  if (big_ != nullptr) return {big_->lower, big_->upper.value_or(big_->lower)};
  const Rational mid(real_);
  const Rational radius(radius_);
  return {mid - radius, mid + radius};
}

PROBDP_COMPILED_ONCE const Given::Big* Given::copy_of(const Big& x) { return new Big(x); }

PROBDP_COMPILED_ONCE void Given::hold(Kind kind, const Rational& x) {
  kind_ = kind;
  big_ = new Big{x, std::nullopt};
}

PROBDP_COMPILED_ONCE void Given::hold_ball(const Wide& mid, const Wide& radius) {
  require_ieee_arithmetic();
  if (!mid.finite() || !radius.finite()) {
    kind_ = Kind::not_finite;
    return;
  }
  // A radius far below the midpoint's last place would only make the fractions long.
  const Estimate x = Estimate::around(mid, radius);
  hold_bounds({x.lower.to_rational(), x.upper.to_rational()});
}

PROBDP_COMPILED_ONCE void Given::hold_bounds(const Bounds& x) {
  if (x.lower == x.upper) return hold(Kind::big_real, x.lower);
  kind_ = Kind::bounded;
  big_ = new Big{x.lower, x.upper};
}

PROBDP_COMPILED_ONCE void Given::hold_real(const Wide& x) {
  x.finite() ? hold(Kind::big_real, x.to_rational()) : void(kind_ = Kind::not_finite);
}

PROBDP_COMPILED_ONCE void Given::release() { delete big_; }

}  // namespace probdp::detail
