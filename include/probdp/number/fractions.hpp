// Exact arithmetic as integers over a common denominator. Reducing after every operation, as
// Rational does, costs a full gcd each time. Here terms are brought to a common denominator, which
// is cheap because neighbouring values have nearly the same one, and a value is reduced only when
// its denominator has doubled in length.
#pragma once

#include <algorithm>
#include <cmath>

#include "probdp/number/field.hpp"

namespace probdp::detail {

struct Fraction {
  Integer num;
  Integer den;               // positive; means nothing while num is 0
  std::size_t patience = 2;  // limbs that den may reach before it is reduced
};

/// Holds scratch space: one thread at a time.
class Fractions {
 public:
  using Value = Fraction;

  static Value from(const Rational& x);
  static Rational to_rational(const Value& x);

  /// Within four roundings, if a double can hold it; `x` is not zero.
  static double approximate(const Value& x) {
    long num_power = 0;
    long den_power = 0;
    const double quotient =
        mpz_get_d_2exp(&num_power, raw(x.num)) / mpz_get_d_2exp(&den_power, raw(x.den));
    return std::scalbln(quotient, num_power - den_power);
  }

  static int sign(const Value& x) { return mpz_sgn(raw(x.num)); }
  static bool is_zero(const Value& x) { return sign(x) == 0; }
  static void clear(Value& x) {
    mpz_set_ui(raw(x.num), 0);
    x.patience = 2;
  }
  static void negate(Value& x) { mpz_neg(raw(x.num), raw(x.num)); }

  void add(Value& sum, const Value& x) const;
  void add_product(Value& sum, const Value& a, const Value& b) const;
  static void divide(Value& x, const Value& by);
  void settle(Value& x) const;

  static std::size_t heap_bytes(const Value& x) {
    return (mpz_size(raw(x.num)) + mpz_size(raw(x.den)) + 4) * sizeof(mp_limb_t);
  }
  static Answer answer(const Value& x) { return to_rational(x); }

 private:
  void cancel(Integer& a, Integer& b) const;
  void add_term(Value& sum) const;

  mutable Value term_;
  mutable Integer factor_;
  mutable Integer cofactor_;
};

}  // namespace probdp::detail
