// How fast one core can load doubles from each level of memory, beside the stencil's own rate.
#include <cstring>

#include "knight.hpp"
#include "measure.hpp"
#include "ours.hpp"

namespace bench {
namespace {

/// Aligned loads alone, into independent sums of integers.
template <class Vector>
[[gnu::always_inline]] inline double read_vectors(const double* cells, std::size_t count,
                                                  std::size_t rounds) {
  constexpr std::size_t lanes = sizeof(Vector) / sizeof(double);
  Vector sums[8] = {};  // NOLINT(*-c-arrays): std::array drops the vector attribute
  for (std::size_t round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < count; i += 8 * lanes) {
#pragma GCC unroll 8
      for (std::size_t v = 0; v < 8; ++v) {
        Vector loaded;
        std::memcpy(&loaded, cells + i + v * lanes, sizeof loaded);
        sums[v] += loaded;
      }
    }
  }
  std::uint64_t total = 0;
  for (const Vector& sum : sums) {
    for (std::size_t lane = 0; lane < lanes; ++lane) total += sum[lane];
  }
  return static_cast<double>(total);
}

#ifdef __x86_64__
[[gnu::target("avx2")]] double read_32(const double* cells, std::size_t count, std::size_t rounds) {
  using Vector [[gnu::vector_size(32)]] = std::uint64_t;
  return read_vectors<Vector>(cells, count, rounds);
}

[[gnu::target("avx512f")]] double read_64(const double* cells, std::size_t count,
                                          std::size_t rounds) {
  using Vector [[gnu::vector_size(64)]] = std::uint64_t;
  return read_vectors<Vector>(cells, count, rounds);
}
#endif

double read_widest(const double* cells, std::size_t count, std::size_t rounds) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) return read_64(cells, count, rounds);
  if (__builtin_cpu_supports("avx2")) return read_32(cells, count, rounds);
#endif
  using Vector [[gnu::vector_size(16)]] = std::uint64_t;
  return read_vectors<Vector>(cells, count, rounds);
}

/// In bytes per second, from an array of that size.
double load_rate(std::size_t bytes) {
  const std::size_t count = bytes / sizeof(double);
  const std::size_t rounds = (std::size_t{1} << 30U) / bytes;
  std::vector<double> cells(count + 8, opaque(1));
  void* first = cells.data();
  std::size_t room = bytes + 64;
  const auto* aligned = static_cast<const double*>(std::align(64, bytes, first, room));
  const Measure best = measure([&] { return read_widest(aligned, count, rounds); });
  return static_cast<double>(bytes * rounds) / best.seconds;
}

/// Counts only the loads that the job needs: eight for each square of the right colour in reach.
double knight_rate(int n, int k) {
  double squares = 0;
  for (int step = 1; step <= k; ++step) squares += std::pow(std::min(n, 1 + 4 * step), 2) / 2;
  const auto solve = pushing(probdp::problems::Knight{n, k, {n / 2, n / 2}});
  return squares * 8 * sizeof(double) / measure([&] { return solve(1); }).seconds;
}

}  // namespace

void report_limits() {
  const double stencil = knight_rate(500, 10000);
  std::printf("The stencil loads %.0f GB/s on one thread (knight n=500, k=10000).\n\n",
              stencil / 1e9);
  std::puts("| Array read by a bare loop | Rate | The stencil's share |\n|---|---|---|");
  for (const std::size_t kib : {16U, 256U, 8192U, 1048576U}) {
    const double limit = load_rate(kib * 1024);
    std::printf("| %zu KiB | %.0f GB/s | %.0f%% |\n", kib, limit / 1e9, 100 * stencil / limit);
  }
}

}  // namespace bench
