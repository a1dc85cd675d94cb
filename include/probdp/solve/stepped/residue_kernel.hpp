// One chunk of bands, in narrow residues. Its loops have a fixed length, so that the compiler makes
// vectors of them.
#pragma once

#include "probdp/number/residues.hpp"
#include "probdp/solve/stepped/stencil/vector_kernel.hpp"

namespace probdp::detail {

[[gnu::always_inline]] inline void gather_residues(const GatherOf<std::uint32_t>& job,
                                                   const Modulus& modulus) {
  constexpr auto cells = static_cast<std::size_t>(chunk_size);
  const std::uint64_t prime = modulus.prime();
  // A sum is folded below 2^63, by replacing 2^32 with its residue. So many products then fit.
  const std::uint64_t products_per_fold = (std::uint64_t{1} << 63U) / (prime * prime);
  const auto half_word = static_cast<std::uint32_t>(modulus.reduce(std::uint64_t{1} << 32U));

  std::array<std::uint64_t, cells> sums{};
  if (job.extra != nullptr) {
    for (std::size_t i = 0; i < cells; ++i) sums[i] = job.extra[i];
  }
  for (std::uint64_t move = 0, unfolded = 0; move < job.offsets.size(); ++move, ++unfolded) {
    if (unfolded == products_per_fold) {
      for (std::uint64_t& sum : sums)
        sum = (sum >> 32U) * half_word + static_cast<std::uint32_t>(sum);
      unfolded = 0;
    }
    const std::uint32_t* weights = job.bands[move] + job.first_cell;
    const std::uint32_t* from = job.from + job.offsets[move];
    for (std::size_t i = 0; i < cells; ++i) sums[i] += std::uint64_t{weights[i]} * from[i];
  }
  for (std::size_t i = 0; i < cells; ++i)
    job.to[i] = static_cast<std::uint32_t>(modulus.reduce(sums[i]));

  if (job.totals == nullptr) return;
  std::array<std::uint32_t, cells> totals{};  // apart, as the compiler cannot rule out an overlap
  for (std::size_t i = 0; i < cells; ++i) {
    const std::uint32_t total = job.totals[i] + job.from[i];
    totals[i] = std::min(total, total - static_cast<std::uint32_t>(prime));
  }
  std::ranges::copy(totals, job.totals);
}

using ResidueKernel = void (*)(const GatherOf<std::uint32_t>&, const Modulus&);

inline void gather_residues_16(const GatherOf<std::uint32_t>& job, const Modulus& modulus) {
  gather_residues(job, modulus);
}

#ifdef __x86_64__
[[gnu::target("avx2")]] inline void gather_residues_32(const GatherOf<std::uint32_t>& job,
                                                       const Modulus& modulus) {
  gather_residues(job, modulus);
}
#endif

/// The fastest that this processor can run.
inline ResidueKernel residue_kernel() {
#ifdef __x86_64__
  if (may_use_32_byte_vectors()) return gather_residues_32;
#endif
  return gather_residues_16;
}

}  // namespace probdp::detail
