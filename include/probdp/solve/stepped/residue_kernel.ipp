#pragma once

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "probdp/solve/stepped/residue_kernel.hpp"

namespace probdp::detail {

struct Lanes16 {
  using Sums [[gnu::vector_size(16)]] = std::uint64_t;
  using Cells [[gnu::vector_size(16)]] = std::uint32_t;

  /// Adds the products of the low halves.
  static void add_product(Sums& sum, const Sums& a, const Sums& b) {
    sum += (a << 32U >> 32U) * (b << 32U >> 32U);
  }
};

template <class Lanes>
class ResidueGather {
 public:
  [[gnu::always_inline]] static void run(const GatherOf<std::uint32_t>& job, const Montgomery& in) {
    for (std::int64_t first = 0; first < chunk_size; first += width * group) {
      Sums even[group] = {};  // NOLINT(*-c-arrays): std::array drops the vector attribute
      Sums odd[group] = {};   // NOLINT(*-c-arrays)
      for (std::uint64_t move = 0, unfolded = 0; move < job.offsets.size(); ++move, ++unfolded) {
        if (unfolded == in.products_per_fold) {
#pragma GCC unroll 4
          for (std::int64_t v = 0; v < group; ++v) fold(even[v], in), fold(odd[v], in);
          unfolded = 0;
        }
        const std::uint32_t* weights = job.bands[move] + job.first_cell + first;
        const std::uint32_t* from = job.from + job.offsets[move] + first;
#pragma GCC unroll 4
        for (std::int64_t v = 0; v < group; ++v)
          add_products(weights + v * width, from + v * width, even[v], odd[v]);
      }
#pragma GCC unroll 4
      for (std::int64_t v = 0; v < group; ++v) store(job, in, first + v * width, even[v], odd[v]);
    }
  }

 private:
  using Sums = typename Lanes::Sums;
  using Cells = typename Lanes::Cells;
  static constexpr std::int64_t width = sizeof(Cells) / sizeof(std::uint32_t);
  /// Vectors of cells whose sums are held in registers at once.
  static constexpr std::int64_t group = 4;

  [[gnu::always_inline]] static void add_products(const std::uint32_t* weights,
                                                  const std::uint32_t* from, Sums& even,
                                                  Sums& odd) {
    Sums a;
    Sums b;
    std::memcpy(&a, weights, sizeof a);
    std::memcpy(&b, from, sizeof b);
    Lanes::add_product(even, a, b);
    Lanes::add_product(odd, a >> 32U, b >> 32U);
  }

  /// Leaves the same residue, below 2^32 times the prime.
  [[gnu::always_inline]] static void fold(Sums& sum, const Montgomery& in) {
    const Sums high = sum >> 32U;
    sum = sum << 32U >> 32U;
    Lanes::add_product(sum, high, Sums{} + in.radix);
  }

  /// Leaves the quotient by 2^32 in the high half, below twice the prime, and 0 in the low half.
  [[gnu::always_inline]] static void reduce(Sums& sum, const Montgomery& in) {
    fold(sum, in);
    Sums multiple{};
    Lanes::add_product(multiple, sum, Sums{} + in.minus_inverse);
    Lanes::add_product(sum, multiple, Sums{} + in.prime);
  }

  /// For cells below twice the prime.
  [[gnu::always_inline]] static void settle(Cells& cells, const Montgomery& in) {
    const Cells less = cells - static_cast<std::uint32_t>(in.prime);
    cells = less < cells ? less : cells;
  }

  [[gnu::always_inline]] static void add(Cells& cells, const std::uint32_t* more,
                                         const Montgomery& in) {
    Cells loaded;
    std::memcpy(&loaded, more, sizeof loaded);
    cells += loaded;
    settle(cells, in);
  }

  [[gnu::always_inline]] static void store(const GatherOf<std::uint32_t>& job, const Montgomery& in,
                                           std::int64_t at, Sums& even, Sums& odd) {
    reduce(even, in);
    reduce(odd, in);
    auto cells = reinterpret_cast<Cells>(even >> 32U | odd);
    settle(cells, in);
    if (job.extra != nullptr) add(cells, job.extra + at, in);
    std::memcpy(job.to + at, &cells, sizeof cells);
    if (job.totals == nullptr) return;
    std::memcpy(&cells, job.totals + at, sizeof cells);
    add(cells, job.from + at, in);
    std::memcpy(job.totals + at, &cells, sizeof cells);
  }
};

/// Its arguments are copies, which no store can overlap.
[[gnu::flatten]] inline void gather_residues_16(GatherOf<std::uint32_t> job, Montgomery in) {
  ResidueGather<Lanes16>::run(job, in);
}

#ifdef __x86_64__
// NOLINTBEGIN(portability-simd-intrinsics): g++ does not find these products by itself
struct Lanes32 {
  using Sums [[gnu::vector_size(32)]] = std::uint64_t;
  using Cells [[gnu::vector_size(32)]] = std::uint32_t;

  [[gnu::target("avx2")]] static void add_product(Sums& sum, const Sums& a, const Sums& b) {
    sum += reinterpret_cast<Sums>(
        _mm256_mul_epu32(reinterpret_cast<__m256i>(a), reinterpret_cast<__m256i>(b)));
  }
};

struct Lanes64 {
  using Sums [[gnu::vector_size(64)]] = std::uint64_t;
  using Cells [[gnu::vector_size(64)]] = std::uint32_t;

  [[gnu::target("avx512f")]] static void add_product(Sums& sum, const Sums& a, const Sums& b) {
    constexpr __mmask8 every_lane = 0xff;  // g++ 12 warns of the form with no mask
    sum += reinterpret_cast<Sums>(_mm512_maskz_mul_epu32(every_lane, reinterpret_cast<__m512i>(a),
                                                         reinterpret_cast<__m512i>(b)));
  }
};
// NOLINTEND(portability-simd-intrinsics)

[[gnu::flatten, gnu::target("avx512f")]] inline void gather_residues_64(GatherOf<std::uint32_t> job,
                                                                        Montgomery in) {
  ResidueGather<Lanes64>::run(job, in);
}

[[gnu::flatten, gnu::target("avx2")]] inline void gather_residues_32(GatherOf<std::uint32_t> job,
                                                                     Montgomery in) {
  ResidueGather<Lanes32>::run(job, in);
}
#endif

PROBDP_COMPILED_ONCE ResidueKernel residue_kernel() {
#ifdef __x86_64__
  if (may_use_64_byte_vectors()) return gather_residues_64;
  if (may_use_32_byte_vectors()) return gather_residues_32;
#endif
  return gather_residues_16;
}

}  // namespace probdp::detail
