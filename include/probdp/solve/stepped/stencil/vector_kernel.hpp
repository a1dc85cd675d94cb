// One chunk of a stencil or of bands, in doubles. Written on the compiler's vector types, not
// Eigen's, so that one binary holds a version for each instruction set and picks the widest when it
// runs.
#pragma once

#include <atomic>
#include <cstring>

#include "probdp/solve/stepped/stencil/grid.hpp"
#include "probdp/source/tuning.hpp"

namespace probdp::detail {

/// With no chance that is faint, no product with this is subnormal (slow). A stencil makes a
/// smaller result 0, so that it can skip empty chunks. Bands raise it to this, so that a 0 is
/// exact.
inline constexpr double kernel_floor = 0x1p-900;

/// to[i] = extra[i] + the sum over the moves of weight * from[i + offset].
template <class Cell>
struct GatherOf {
  std::span<const std::int64_t> offsets;
  const Cell* from;
  const Cell* extra;  // may be null
  Cell* to;

  // For a stencil.
  const Cell* weights = nullptr;
  std::atomic<bool>* flushed = nullptr;  // set if a result became 0 for being small

  // For bands, where move k has the weight bands[k][first_cell + i].
  const Cell* const* bands = nullptr;
  std::int64_t first_cell = 0;
  Cell* totals = nullptr;  // may be null; gains `from`
};
using Gather = GatherOf<double>;

/// Sums that are held in registers at once.
inline constexpr std::int64_t vector_group = 8;

/// Adds one move's terms to the sums of the cells from `first` on.
template <class Vector, class Mask, bool Banded, bool Realign>
[[gnu::always_inline]] inline void add_move(const Gather& job, std::size_t move, std::int64_t first,
                                            Vector* sums) {
  constexpr std::int64_t lanes = sizeof(Vector) / sizeof(double);
  const double* from = job.from + first + job.offsets[move];
  Vector loaded;
  if constexpr (Banded) {
#pragma GCC unroll 8
    for (std::int64_t v = 0; v < vector_group; ++v) {
      Vector weights;
      std::memcpy(&weights, job.bands[move] + job.first_cell + first + v * lanes, sizeof weights);
      std::memcpy(&loaded, from + v * lanes, sizeof loaded);
      sums[v] += weights * loaded;
    }
    return;
  }
  const double weight = job.weights[move];
#ifndef __clang__
  if (const std::int64_t skew = job.offsets[move] & (lanes - 1); Realign && skew != 0) {
    Mask order;
#pragma GCC unroll 8
    for (std::int64_t lane = 0; lane < lanes; ++lane) order[lane] = lane;
    order += skew;
    std::memcpy(&loaded, from - skew, sizeof loaded);
#pragma GCC unroll 8
    for (std::int64_t v = 0; v < vector_group; ++v) {
      const Vector before = loaded;
      std::memcpy(&loaded, from - skew + (v + 1) * lanes, sizeof loaded);
      sums[v] += weight * __builtin_shuffle(before, loaded, order);
    }
    return;
  }
#endif
#pragma GCC unroll 8
  for (std::int64_t v = 0; v < vector_group; ++v) {
    std::memcpy(&loaded, from + v * lanes, sizeof loaded);
    sums[v] += weight * loaded;
  }
}

/// Returns whether any result is not zero.
template <class Vector, class Mask, bool Banded, bool Realign = false>
[[gnu::always_inline]] inline bool gather_vectors(const Gather& job) {
  constexpr std::int64_t lanes = sizeof(Vector) / sizeof(double);

  Mask any{};
  Mask lost{};
  for (std::int64_t i = 0; i < chunk_size; i += lanes * vector_group) {
    Vector sums[vector_group] = {};  // NOLINT(*-c-arrays): std::array drops the vector attribute
    Vector loaded;
    for (std::size_t move = 0; move < job.offsets.size(); ++move)
      add_move<Vector, Mask, Banded, Realign>(job, move, i, sums);
#pragma GCC unroll 8
    for (std::int64_t v = 0; v < vector_group; ++v) {
      if (job.extra != nullptr) {
        std::memcpy(&loaded, job.extra + i + v * lanes, sizeof loaded);
        sums[v] += loaded;
      }
      const auto bits = reinterpret_cast<Mask>(sums[v]);
      const auto size = reinterpret_cast<Vector>(bits & std::numeric_limits<std::int64_t>::max());
      Mask kept = size < kernel_floor ? Mask{} : bits;
      if constexpr (Banded) {
        const Vector least = size > 0 ? Vector{} + kernel_floor : Vector{};
        kept = reinterpret_cast<Mask>(size > least ? size : least) |
               (bits ^ reinterpret_cast<Mask>(size));
      } else {
        any |= kept;
        lost |= bits ^ kept;
      }
      std::memcpy(job.to + i + v * lanes, &kept, sizeof kept);
    }
    for (std::int64_t at = i; Banded && job.totals != nullptr && at < i + lanes * vector_group;
         at += lanes) {
      Vector total;
      std::memcpy(&total, job.totals + at, sizeof total);
      std::memcpy(&loaded, job.from + at, sizeof loaded);
      total += loaded;
      std::memcpy(job.totals + at, &total, sizeof total);
    }
  }
  std::int64_t found = 0;
  std::int64_t flushed = 0;
  for (std::int64_t lane = 0; lane < lanes; ++lane) {
    found |= any[lane];
    flushed |= lost[lane];
  }
  // Read first, so that threads do not fight over its cache line.
  if (flushed != 0 && !*job.flushed) *job.flushed = true;
  return found != 0;
}

template <bool Banded>
bool gather_16(const Gather& job) {
  using Vector [[gnu::vector_size(16)]] = double;
  using Mask [[gnu::vector_size(16)]] = std::int64_t;
  return gather_vectors<Vector, Mask, Banded>(job);
}

#ifdef __x86_64__
template <bool Banded>
[[gnu::target("avx2,fma")]] bool gather_32(const Gather& job) {
  using Vector [[gnu::vector_size(32)]] = double;
  using Mask [[gnu::vector_size(32)]] = std::int64_t;
  return gather_vectors<Vector, Mask, Banded>(job);
}

template <bool Banded, bool Realign>
[[gnu::target("avx512f,avx512dq,fma")]] bool gather_64(const Gather& job) {
  using Vector [[gnu::vector_size(64)]] = double;
  using Mask [[gnu::vector_size(64)]] = std::int64_t;
  return gather_vectors<Vector, Mask, Banded, Realign>(job);
}
#endif

using GatherKernel = bool (*)(const Gather&);

inline bool may_use_32_byte_vectors() {
#ifdef __x86_64__
  return tuning.widest_vector_bytes >= 32 && __builtin_cpu_supports("avx2") &&
         __builtin_cpu_supports("fma");
#else
  return false;
#endif
}

inline bool may_use_64_byte_vectors() {
#ifdef __x86_64__
  return tuning.widest_vector_bytes >= 64 && __builtin_cpu_supports("avx512dq");
#else
  return false;
#endif
}

/// The fastest that this processor can run.
template <bool Banded = false>
GatherKernel gather_kernel() {
#ifdef __x86_64__
  if (may_use_64_byte_vectors()) {
    // On Intel's, a 64-byte load that straddles two cache lines costs more than a shuffle of two
    // that do not. On AMD's it costs less.
    const bool realigns = !Banded && tuning.realigns_loads.value_or(!__builtin_cpu_is("amd"));
    note_method(realigns ? Method::realigned_vectors_64 : Method::vectors_64);
    return realigns ? gather_64<Banded, !Banded> : gather_64<Banded, false>;
  }
  if (may_use_32_byte_vectors()) {
    note_method(Method::vectors_32);
    return gather_32<Banded>;
  }
#endif
  note_method(Method::vectors_16);
  return gather_16<Banded>;
}

}  // namespace probdp::detail
