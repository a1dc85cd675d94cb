#pragma once

#include "probdp/number/build.hpp"
#include "probdp/number/fractions.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE Fractions::Value Fractions::from(const Rational& x) {
  return {numerator(x), denominator(x)};
}

PROBDP_COMPILED_ONCE Rational Fractions::to_rational(const Value& x) {
  return is_zero(x) ? Rational() : Rational(x.num, x.den);
}

PROBDP_COMPILED_ONCE void Fractions::add(Value& sum, const Value& x) const {
  if (is_zero(x)) return;
  term_ = x;
  add_term(sum);
}

PROBDP_COMPILED_ONCE void Fractions::add_product(Value& sum, const Value& a, const Value& b) const {
  if (is_zero(b) || is_zero(a)) return;
  mpz_mul(raw(term_.num), raw(a.num), raw(b.num));
  mpz_mul(raw(term_.den), raw(a.den), raw(b.den));
  term_.patience = std::max(a.patience, b.patience);
  add_term(sum);
}

PROBDP_COMPILED_ONCE void Fractions::divide(Value& x, const Value& by) {
  if (is_zero(x)) return;
  x.num *= by.den;
  x.den *= abs(by.num);
  if (sign(by) < 0) negate(x);
}

PROBDP_COMPILED_ONCE void Fractions::settle(Value& x) const {
  if (is_zero(x) || mpz_size(raw(x.den)) <= x.patience) return;
  cancel(x.num, x.den);
  x.patience = 2 * mpz_size(raw(x.den)) + 1;
}

inline void Fractions::cancel(Integer& a, Integer& b) const {
  mpz_gcd(raw(factor_), raw(a), raw(b));
  mpz_divexact(raw(a), raw(a), raw(factor_));
  mpz_divexact(raw(b), raw(b), raw(factor_));
}

inline void Fractions::add_term(Value& sum) const {
  sum.patience = std::max(sum.patience, term_.patience);
  if (is_zero(sum)) {
    sum.num = term_.num;
    sum.den = term_.den;
  } else if (sum.den == term_.den) {
    sum.num += term_.num;
  } else {
    cofactor_ = sum.den;
    cancel(cofactor_, term_.den);
    sum.num *= term_.den;
    sum.den *= term_.den;
    mpz_addmul(raw(sum.num), raw(term_.num), raw(cofactor_));
  }
}

}  // namespace probdp::detail
