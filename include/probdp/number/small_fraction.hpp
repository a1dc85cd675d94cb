// From a residue back to a fraction.
#pragma once

#include <cstdint>
#include <optional>

#include "probdp/number/rational.hpp"

namespace probdp::detail {

/// The least denominator that turns `x` into a residue of size at most `bound`, by Euclid's
/// algorithm.
Integer reconstruct_denominator(Integer x, Integer modulus, const Integer& bound);

/// The fraction that a residue stands for, if there is one so small that it is hardly there by
/// chance. Most residues equal some fraction with both parts below the root of the prime.
std::optional<Rational> small_fraction(std::uint64_t residue, std::uint64_t prime);

}  // namespace probdp::detail
