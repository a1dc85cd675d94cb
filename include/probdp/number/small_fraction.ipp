#pragma once

#include "probdp/number/build.hpp"
#include "probdp/number/small_fraction.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE Integer reconstruct_denominator(Integer x, Integer modulus,
                                                     const Integer& bound) {
  Integer factor = 1;
  Integer previous = 0;
  Integer quotient;
  while (x > bound) {
    mpz_fdiv_qr(raw(quotient), raw(modulus), raw(modulus), raw(x));
    mpz_submul(raw(previous), raw(quotient), raw(factor));
    modulus.swap(x);
    previous.swap(factor);
  }
  return abs(factor);
}

PROBDP_COMPILED_ONCE std::optional<Rational> small_fraction(std::uint64_t residue,
                                                            std::uint64_t prime) {
  // Modulo a contest's prime, about one residue in thirty has a fraction this small.
  constexpr std::uint64_t prime_over_product = 500;
  const Integer greatest_product = prime / prime_over_product;
  // Modulo 998244353, 1/65536 is also -15232. An answer is seldom negative, so the sign counts
  // first, and then the greater of the two parts.
  std::pair<bool, Integer> least_rank{true, prime};
  std::optional<Rational> smallest;
  for (Integer bound = 1; bound <= 2 * greatest_product; bound *= 2) {
    const Integer bottom = reconstruct_denominator(residue, prime, bound);
    Integer top = bottom * residue % prime;
    if (top > prime / 2) top -= prime;
    const std::pair<bool, Integer> rank{top < 0, std::max(abs(top), bottom)};
    if (abs(top) * bottom > greatest_product || rank >= least_rank) continue;
    least_rank = rank;
    smallest = Rational(top, bottom);
  }
  return smallest;
}

}  // namespace probdp::detail
