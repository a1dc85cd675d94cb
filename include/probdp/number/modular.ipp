#pragma once

#include "probdp/number/build.hpp"
#include "probdp/number/modular.hpp"
#include "probdp/number/wording.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE NoInverse::NoInverse(std::uint64_t prime, const std::string& what)
    : Error(what + " divides by a multiple of " + std::to_string(prime) +
            ", so it has no residue; use another prime, or " +
            worded("exact fractions", "--exact")) {}

PROBDP_COMPILED_ONCE void reject_zero_divisor(std::uint64_t prime) {
  throw NoInverse(prime, "the computation");
}

PROBDP_COMPILED_ONCE std::uint64_t residue_of(const Rational& x, std::uint64_t prime) {
  const std::uint64_t den = mpz_fdiv_ui(mpq_denref(raw(x)), prime);
  if (den == 0) throw NoInverse(prime, "the number " + with_decimal(x));
  return multiply_mod(mpz_fdiv_ui(mpq_numref(raw(x)), prime), invert_mod(den, prime), prime);
}

}  // namespace probdp::detail
