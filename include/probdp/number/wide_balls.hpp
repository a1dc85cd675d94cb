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

  Value from(const Rational& x) const;

  static bool is_zero(const Value& x) { return x.mid.zero() && x.rad.zero(); }
  static void clear(Value& x);
  static void negate(Value& x) { mpfr_neg(x.mid.get(), x.mid.get(), MPFR_RNDN); }

  void add(Value& sum, const Value& x) const;
  void add_product(Value& sum, const Value& a, const Value& b) const;
  void divide(Value& x, const Value& by) const;

  static void settle(Value& /*x*/) {}

  static void widen(Value& x, const Wide& extra) {
    mpfr_add(x.rad.get(), x.rad.get(), extra.get(), MPFR_RNDU);
  }

  static double approximate(const Value& x) { return to_double(x.mid); }
  static Wide upper(const Value& x) { return Wide::apply(mpfr_add, x.mid, x.rad, MPFR_RNDU); }
  static Wide underflow();
  static bool is_finite(const Wide& x) { return x.finite(); }
  static bool is_normal(const Wide& x);
  Wide in_roundings(double count) const { return ldexp(Wide(count), -bits_); }
  Roundings roundings_in(const Value& x) const;

  std::size_t heap_bytes(const Value& /*x*/) const {
    return static_cast<std::size_t>(bits_) / 8 + 16;
  }
  static Answer answer(const Value& x) { return Estimate::around(x.mid, x.rad); }

 private:
  void widen_by_product(Value& x, const Wide& a, const Wide& radius) const;

  /// Adds the error of the rounding that MPFR reported, underflow included.
  void account(Value& x, int inexact) const;

  long bits_;
  mutable Wide scratch_;
};

}  // namespace probdp::detail
