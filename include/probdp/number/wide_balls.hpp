// Balls with an MPFR midpoint of any precision. Radii are short and always rounded up.
#pragma once

#include "probdp/number/balls.hpp"

namespace probdp::detail {

/// Holds scratch space: one thread at a time.
class WideBalls {
 public:
  using Real = Wide;
  using Value = Ball<Wide>;

  explicit WideBalls(long bits) : bits_(std::max(bits, Wide::least_bits)) {}

  long bits() const { return bits_; }

  Value from(const Rational& x) const {
    Value result{Wide(0.0, bits_), Wide()};
    account(result, mpfr_set_q(result.mid.get(), raw(x), MPFR_RNDN));
    return result;
  }

  static bool is_zero(const Value& x) { return x.mid.zero() && x.rad.zero(); }
  static void clear(Value& x) {
    mpfr_set_zero(x.mid.get(), 1);
    mpfr_set_zero(x.rad.get(), 1);
  }
  static void negate(Value& x) { mpfr_neg(x.mid.get(), x.mid.get(), MPFR_RNDN); }

  void add(Value& sum, const Value& x) const {
    sum.mid.widen(bits_);
    widen(sum, x.rad);
    account(sum, mpfr_add(sum.mid.get(), sum.mid.get(), x.mid.get(), MPFR_RNDN));
  }

  void add_product(Value& sum, const Value& a, const Value& b) const {
    if (is_zero(b) || is_zero(a)) return;
    sum.mid.widen(bits_);
    widen_by_product(sum, a.mid, b.rad);
    widen_by_product(sum, b.mid, a.rad);
    widen_by_product(sum, b.rad, a.rad);
    account(sum, mpfr_fma(sum.mid.get(), a.mid.get(), b.mid.get(), sum.mid.get(), MPFR_RNDN));
  }

  void divide(Value& x, const Value& by) const {
    if (is_zero(x)) return;
    const Wide least = Wide::apply(mpfr_sub, abs(by.mid), by.rad, MPFR_RNDD);
    x.mid.widen(bits_);
    widen_by_product(x, Wide::apply(mpfr_div, x.mid, by.mid, MPFR_RNDA), by.rad);
    mpfr_div(x.rad.get(), x.rad.get(), least.get(), MPFR_RNDU);
    account(x, mpfr_div(x.mid.get(), x.mid.get(), by.mid.get(), MPFR_RNDN));
    if (!(least > 0.0)) mpfr_set_inf(x.rad.get(), 1);
  }

  static void settle(Value& /*x*/) {}

  static void widen(Value& x, const Wide& extra) {
    mpfr_add(x.rad.get(), x.rad.get(), extra.get(), MPFR_RNDU);
  }

  static double approximate(const Value& x) { return to_double(x.mid); }
  static Wide upper(const Value& x) { return Wide::apply(mpfr_add, x.mid, x.rad, MPFR_RNDU); }
  static Wide underflow() { return ldexp(Wide(1.0), mpfr_get_emin() / 4 * 3); }
  static bool is_finite(const Wide& x) { return x.finite(); }
  static bool is_normal(const Wide& x) {
    return x.finite() && x.sign() > 0 && mpfr_get_exp(x.get()) > mpfr_get_emin() / 2;
  }
  Wide in_roundings(double count) const { return ldexp(Wide(count), -bits_); }
  Roundings roundings_in(const Value& x) const {
    return Roundings(x.rad.zero() ? 0 : to_double(ldexp(x.rad / abs(x.mid), bits_)) * 1.001);
  }

  std::size_t heap_bytes(const Value& /*x*/) const {
    return static_cast<std::size_t>(bits_) / 8 + 16;
  }
  static Answer answer(const Value& x) { return Estimate::around(x.mid, x.rad); }

 private:
  void widen_by_product(Value& x, const Wide& a, const Wide& radius) const {
    if (radius.zero()) return;
    mpfr_abs(scratch_.get(), a.get(), MPFR_RNDU);
    mpfr_mul(scratch_.get(), scratch_.get(), radius.get(), MPFR_RNDU);
    widen(x, scratch_);
  }

  /// Adds the error of the rounding that MPFR reported, underflow included.
  void account(Value& x, int inexact) const {
    if (inexact == 0) return;
    mpfr_abs(scratch_.get(), x.mid.get(), MPFR_RNDU);
    mpfr_mul_2si(scratch_.get(), scratch_.get(), -bits_, MPFR_RNDU);
    if (scratch_.zero()) mpfr_nextabove(scratch_.get());
    widen(x, scratch_);
  }

  long bits_;
  mutable Wide scratch_;
};

}  // namespace probdp::detail
