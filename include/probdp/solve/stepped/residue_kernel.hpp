// One chunk of bands, in narrow residues. A lane of a vector holds two cells, and a product takes
// a whole lane, so the even and the odd cells have sums of their own.
#pragma once

#include "probdp/number/residues.hpp"
#include "probdp/solve/stepped/stencil/vector_kernel.hpp"

namespace probdp::detail {

/// Montgomery's reduction takes only products of 32 bits, as vectors have them. It divides by 2^32,
/// so each weight is held times that. For an odd, narrow prime.
struct Montgomery {
  explicit Montgomery(const Modulus& modulus)
      : prime(modulus.prime()),
        radix(modulus.reduce(std::uint64_t{1} << 32U)),
        products_per_fold((std::uint64_t{1} << 63U) / (prime * prime)) {
    // Each of Newton's steps doubles the bits that are right.
    for (int bits = 1; bits < 32; bits *= 2) minus_inverse *= 2 + prime * minus_inverse;
  }

  std::uint64_t prime;
  std::uint64_t radix;              // 2^32, modulo the prime
  std::uint64_t products_per_fold;  // a folded sum is below 2^63, and has room for so many
  std::uint64_t minus_inverse = 1;  // -1 / prime, modulo 2^32
};

using ResidueKernel = void (*)(GatherOf<std::uint32_t>, Montgomery);

/// The fastest that this processor can run.
ResidueKernel residue_kernel();

}  // namespace probdp::detail
