#pragma once

#include "probdp/number/build.hpp"
#include "probdp/number/wide_balls.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE WideBalls::Value WideBalls::from(const Rational& x) const {
  Value result{Wide(0.0, bits_), Wide()};
  account(result, mpfr_set_q(result.mid.get(), raw(x), MPFR_RNDN));
  return result;
}

PROBDP_COMPILED_ONCE void WideBalls::clear(Value& x) {
  mpfr_set_zero(x.mid.get(), 1);
  mpfr_set_zero(x.rad.get(), 1);
}

PROBDP_COMPILED_ONCE void WideBalls::add(Value& sum, const Value& x) const {
  sum.mid.widen(bits_);
  widen(sum, x.rad);
  account(sum, mpfr_add(sum.mid.get(), sum.mid.get(), x.mid.get(), MPFR_RNDN));
}

PROBDP_COMPILED_ONCE void WideBalls::add_product(Value& sum, const Value& a, const Value& b) const {
  if (is_zero(b) || is_zero(a)) return;
  sum.mid.widen(bits_);
  widen_by_product(sum, a.mid, b.rad);
  widen_by_product(sum, b.mid, a.rad);
  widen_by_product(sum, b.rad, a.rad);
  account(sum, mpfr_fma(sum.mid.get(), a.mid.get(), b.mid.get(), sum.mid.get(), MPFR_RNDN));
}

PROBDP_COMPILED_ONCE void WideBalls::divide(Value& x, const Value& by) const {
  if (is_zero(x)) return;
  const Wide least = Wide::apply(mpfr_sub, abs(by.mid), by.rad, MPFR_RNDD);
  x.mid.widen(bits_);
  widen_by_product(x, Wide::apply(mpfr_div, x.mid, by.mid, MPFR_RNDA), by.rad);
  mpfr_div(x.rad.get(), x.rad.get(), least.get(), MPFR_RNDU);
  account(x, mpfr_div(x.mid.get(), x.mid.get(), by.mid.get(), MPFR_RNDN));
  if (!(least > 0.0)) mpfr_set_inf(x.rad.get(), 1);
}

PROBDP_COMPILED_ONCE Wide WideBalls::underflow() {
  return ldexp(Wide(1.0), mpfr_get_emin() / 4 * 3);
}

PROBDP_COMPILED_ONCE bool WideBalls::is_normal(const Wide& x) {
  return x.finite() && x.sign() > 0 && mpfr_get_exp(x.get()) > mpfr_get_emin() / 2;
}

PROBDP_COMPILED_ONCE Roundings WideBalls::roundings_in(const Value& x) const {
  return Roundings(x.rad.zero() ? 0 : to_double(ldexp(x.rad / abs(x.mid), bits_)) * 1.001);
}

inline void WideBalls::widen_by_product(Value& x, const Wide& a, const Wide& radius) const {
  if (radius.zero()) return;
  mpfr_abs(scratch_.get(), a.get(), MPFR_RNDU);
  mpfr_mul(scratch_.get(), scratch_.get(), radius.get(), MPFR_RNDU);
  widen(x, scratch_);
}

inline void WideBalls::account(Value& x, int inexact) const {
  if (inexact == 0) return;
  mpfr_abs(scratch_.get(), x.mid.get(), MPFR_RNDU);
  mpfr_mul_2si(scratch_.get(), scratch_.get(), -bits_, MPFR_RNDU);
  if (scratch_.zero()) mpfr_nextabove(scratch_.get());
  widen(x, scratch_);
}

}  // namespace probdp::detail
