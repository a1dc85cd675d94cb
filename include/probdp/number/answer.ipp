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

PROBDP_COMPILED_ONCE bool is_zero(const Answer& answer) {
  if (const auto* x = std::get_if<Estimate>(&answer)) return x->lower.zero() && x->upper.zero();
  if (const auto* x = std::get_if<Residue>(&answer)) return x->value == 0;
  return infinite_sign(answer) == 0 && std::get<Rational>(answer) == 0;
}

PROBDP_COMPILED_ONCE Answer sum_of(const Answer& x, const Answer& y, std::uint64_t prime) {
  if (const auto* exact = std::get_if<Rational>(&x)) return *exact + std::get<Rational>(y);
  if (const auto* residue = std::get_if<Residue>(&x))
    return Residue{add_mod(residue->value, std::get<Residue>(y).value, prime)};
  const auto& a = std::get<Estimate>(x);
  const auto& b = std::get<Estimate>(y);
  return Estimate{a.value + b.value, Wide::apply(mpfr_add, a.lower, b.lower, MPFR_RNDD),
                  Wide::apply(mpfr_add, a.upper, b.upper, MPFR_RNDU)};
}

PROBDP_COMPILED_ONCE Answer quotient(const Answer& x, const Answer& by, std::uint64_t prime) {
  if (const auto* exact = std::get_if<Rational>(&x)) return *exact / std::get<Rational>(by);
  if (const auto* residue = std::get_if<Residue>(&x)) {
    const std::uint64_t inverse = invert_mod(std::get<Residue>(by).value, prime);
    return Residue{multiply_mod(residue->value, inverse, prime)};
  }
  if (is_zero(x)) return x;
  const auto& [value, lower, upper] = std::get<Estimate>(x);
  const auto& divisor = std::get<Estimate>(by);
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (!(divisor.lower > 0.0) || !divisor.upper.finite()) return Estimate{0.0, -infinity, infinity};
  return Estimate{
      value / divisor.value,
      Wide::apply(mpfr_div, lower, lower < 0.0 ? divisor.lower : divisor.upper, MPFR_RNDD),
      Wide::apply(mpfr_div, upper, upper < 0.0 ? divisor.upper : divisor.lower, MPFR_RNDU)};
}

PROBDP_COMPILED_ONCE Answer variance_from(const Answer& mean, const Answer& square,
                                          std::uint64_t prime) {
  if (const auto* exact = std::get_if<Rational>(&mean))
    return std::get<Rational>(square) - *exact * *exact;
  if (const auto* residue = std::get_if<Residue>(&mean)) {
    const std::uint64_t squared = multiply_mod(residue->value, residue->value, prime);
    return Residue{add_mod(std::get<Residue>(square).value, negate_mod(squared, prime), prime)};
  }
  const auto& x = std::get<Estimate>(mean);
  const auto& [value, lower, upper] = std::get<Estimate>(square);
  const Wide least = Wide::apply(mpfr_mul, x.least_size(), x.least_size(), MPFR_RNDD);
  const Wide most = Wide::apply(mpfr_mul, x.greatest_size(), x.greatest_size(), MPFR_RNDU);
  return Estimate{value - x.value * x.value, Wide::apply(mpfr_sub, lower, most, MPFR_RNDD),
                  Wide::apply(mpfr_sub, upper, least, MPFR_RNDU)};
}

PROBDP_COMPILED_ONCE void reject_infinite() {
  throw Error("the value is infinite, which this number type cannot hold; ask infinite() first");
}

}  // namespace probdp::detail
