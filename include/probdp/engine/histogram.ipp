#pragma once

#include "probdp/engine/histogram.hpp"
#include "probdp/number/build.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE Answer add(const Answer& a, const Answer& b, const Arithmetic& arithmetic) {
  if (const auto* exact = std::get_if<Rational>(&a)) return *exact + std::get<Rational>(b);
  if (const auto* residue = std::get_if<Residue>(&a)) {
    return Residue{add_mod(residue->value, std::get<Residue>(b).value, arithmetic.prime)};
  }
  const auto& x = std::get<Estimate>(a);
  const auto& y = std::get<Estimate>(b);
  return Estimate{x.value + y.value, Wide::apply(mpfr_add, x.lower, y.lower, MPFR_RNDD),
                  Wide::apply(mpfr_add, x.upper, y.upper, MPFR_RNDU)};
}

PROBDP_COMPILED_ONCE std::optional<int> compare(const Answer& x, const Rational& q) {
  if (const auto* exact = std::get_if<Rational>(&x)) return mpq_sgn(raw(*exact - q));
  const auto& [value, lower, upper] = std::get<Estimate>(x);
  if (mpfr_cmp_q(upper.get(), raw(q)) < 0) return -1;
  if (mpfr_cmp_q(lower.get(), raw(q)) > 0) return 1;
  return lower == upper ? std::optional(0) : std::nullopt;
}

PROBDP_COMPILED_ONCE void require_level(const Rational& q) {
  if (q <= 0 || q > 1)
    throw Error("a quantile needs a chance above 0 and at most 1, not " + with_decimal(q));
}

}  // namespace probdp::detail
