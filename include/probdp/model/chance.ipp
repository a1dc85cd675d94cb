#pragma once

#include <algorithm>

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

PROBDP_COMPILED_ONCE Chance Chance::times(const Chance& other) const {
  for (const Chance* factor : {this, &other}) {
    if (factor->kind() == Kind::not_finite) return *factor;  // for the row to report
    if (factor->kind() == Kind::residue)
      throw Error("the chance of an outcome is multiplied by a Modular; write that as a Ratio");
  }
  if (kind() == Kind::ratio && other.kind() == Kind::ratio) {
    const RatioParts a = unreduced_parts(ratio());
    const RatioParts b = unreduced_parts(other.ratio());
    if (fits_ratio(Int128{a.num} * b.num) && fits_ratio(Int128{a.den} * b.den))
      return ratio() * other.ratio();
  }
  const Bounds a = bounds();
  const Bounds b = other.bounds();
  if (!is_floating() && !other.is_floating()) return a.lower * b.lower;
  const auto [lower, upper] = std::minmax<Rational>(
      {a.lower * b.lower, a.lower * b.upper, a.upper * b.lower, a.upper * b.upper});
  return Chance(Bounds{lower, upper});
}

}  // namespace probdp::detail
