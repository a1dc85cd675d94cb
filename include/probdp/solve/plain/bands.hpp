// A chain in a box whose edges have only a few offsets, as one array of weights for each offset.
// A step is then a stencil whose weights differ from cell to cell, and runs in vectors.
#pragma once

#include "probdp/solve/plain/reach.hpp"
#include "probdp/solve/stencil/schedule.hpp"
#include "probdp/solve/stencil/vector_kernel.hpp"
#include "probdp/space/arrays.hpp"

namespace probdp::detail {

/// A result that is smaller in size, and not 0, is raised to this. So none turns subnormal (slow),
/// and a 0 is exact.
inline constexpr double plain_floor = 0x1p-900;

/// to[i] = extra[i] + the sum over the terms of weights[i] * from[i + offset], for one chunk.
struct BandStep {
  struct Term {
    const double* weights;
    std::int64_t offset;
  };
  std::span<const Term> terms;
  const double* from;
  const double* extra;  // may be null
  double* to;
  double* totals;  // may be null; gains `from`
};

template <class Vector, class Mask>
[[gnu::always_inline]] inline void step_band_vectors(const BandStep& job, std::int64_t first) {
  constexpr std::int64_t lanes = sizeof(Vector) / sizeof(double);
  constexpr std::int64_t group = 4;
  for (std::int64_t i = first; i < first + chunk_size; i += lanes * group) {
    Vector sums[group] = {};  // NOLINT(*-c-arrays): std::array drops the vector attribute
    Vector a;
    Vector b;
    if (job.extra != nullptr) std::memcpy(sums, job.extra + i, sizeof sums);
    for (const auto& [weights, offset] : job.terms) {
#pragma GCC unroll 4
      for (std::int64_t v = 0; v < group; ++v) {
        std::memcpy(&a, weights + i + v * lanes, sizeof a);
        std::memcpy(&b, job.from + i + offset + v * lanes, sizeof b);
        sums[v] += a * b;
      }
    }
#pragma GCC unroll 4
    for (std::int64_t v = 0; v < group; ++v) {
      const Mask sign = reinterpret_cast<Mask>(sums[v]) & std::numeric_limits<std::int64_t>::min();
      const auto size = reinterpret_cast<Vector>(reinterpret_cast<Mask>(sums[v]) ^ sign);
      const Vector least = size > 0 ? Vector{} + plain_floor : Vector{};
      const Mask raised = reinterpret_cast<Mask>(size > least ? size : least) | sign;
      std::memcpy(job.to + i + v * lanes, &raised, sizeof raised);
      if (job.totals == nullptr) continue;
      std::memcpy(&a, job.totals + i + v * lanes, sizeof a);
      std::memcpy(&b, job.from + i + v * lanes, sizeof b);
      a += b;
      std::memcpy(job.totals + i + v * lanes, &a, sizeof a);
    }
  }
}

inline void step_band_16(const BandStep& job, std::int64_t first) {
  using Mask [[gnu::vector_size(16)]] = std::int64_t;
  step_band_vectors<DoublePair, Mask>(job, first);
}

#ifdef __x86_64__
[[gnu::target("avx2,fma")]] inline void step_band_32(const BandStep& job, std::int64_t first) {
  using Vector [[gnu::vector_size(32)]] = double;
  using Mask [[gnu::vector_size(32)]] = std::int64_t;
  step_band_vectors<Vector, Mask>(job, first);
}
#endif

class Bands {
 public:
  /// Nothing unless the edges between states that move fill the bands fairly well.
  static std::optional<Bands> make(const Task& task, const Reach& reach) {
    Bands bands(reach);
    if (task.process.shape().choices || !bands.find_offsets(task.process.flat_cells()))
      return std::nullopt;
    const auto entries =
        static_cast<double>(bands.size_) * static_cast<double>(bands.offsets_.size() + 4);
    if (entries > 8 * static_cast<double>(reach.edges.size()) + 1e5 ||
        !task.monitor.fits(8 * entries + static_cast<double>(reach.bytes()))) {
      return std::nullopt;
    }
    bands.fill();
    return bands;
  }

  std::size_t count() const { return offsets_.size(); }

  /// An array of zeros, with a place for each state that moves.
  ZeroArray<double> layer() const {
    return ZeroArray<double>(static_cast<std::size_t>(size_), true);
  }
  std::size_t cell(std::uint32_t place) const {
    return static_cast<std::size_t>(reach_->states[place] + shift_);
  }

  /// Takes the task's steps from `now`. Forward, `side` sums the layers; backward, it is added to
  /// each.
  void advance(Task& task, bool forward, ZeroArray<double>& now, double* side) const {
    const std::int64_t steps = *task.steps;
    std::vector<BandStep::Term> terms;
    terms.reserve(offsets_.size());
    for (std::size_t k = 0; k < offsets_.size(); ++k) {
      terms.push_back(
          {weights_[k].data() - (forward ? offsets_[k] : 0), forward ? -offsets_[k] : offsets_[k]});
    }
    const ZeroArray<double> other = layer();
    const std::array<double*, 2> layers{now.data(), other.data()};
    const auto update = [&, kernel = widest_kernel()](std::int64_t step, std::int64_t chunk) {
      const auto turn = static_cast<std::size_t>(step & 1);
      kernel({terms, layers.at(turn), forward ? nullptr : side, layers.at(1 - turn),
              forward ? side : nullptr},
             chunk * chunk_size);
    };
    const auto range = [&](std::int64_t step) {
      const std::int64_t depth = forward ? step + 1 : steps - step - 1;
      return !forward && reach_->closed
                 ? ranges_.back()
                 : ranges_[std::min(static_cast<std::size_t>(depth), ranges_.size() - 1)];
    };
    const int threads = thread_count(task.options());
    for (std::int64_t step = 0; step < steps;) {
      const PassShape shape = pass_shape(range(step), radius_, threads, terms.size() + 3);
      const std::int64_t taken = std::min(shape.depth, steps - step);
      const ChunkRange all = take_pass(step, taken, range, radius_, shape.slabs, update);
      task.monitor.set_step(step += taken);
      task.monitor.tick(static_cast<std::uint64_t>((all.last - all.first) * taken * 32),
                        [] { return std::size_t{0}; });
    }
    if (steps % 2 != 0) std::copy_n(other.data(), size_, now.data());
  }

 private:
  explicit Bands(const Reach& reach) : reach_(&reach) {}

  static void (*widest_kernel())(const BandStep&, std::int64_t) {
#ifdef __x86_64__
    if (may_use_32_byte_vectors()) return step_band_32;
#endif
    return step_band_16;
  }

  void for_each_inner_edge(auto visit) const {
    for (std::uint32_t from = 0; from < reach_->size(); ++from) {
      for (const PlainEdge edge : reach_->edges_from(from)) {
        if (reach_->moves(edge.target)) {
          visit(from, std::int64_t{reach_->states[edge.target]} - reach_->states[from],
                edge.weight);
        }
      }
    }
  }

  bool find_offsets(std::size_t box) {
    const std::size_t most = tuning.most_bands;
    for_each_inner_edge([&](std::uint32_t /*from*/, std::int64_t offset, double /*weight*/) {
      if (offsets_.size() > most || std::ranges::find(offsets_, offset) != offsets_.end()) return;
      offsets_.push_back(offset);
      radius_ = std::max(radius_, std::abs(offset) / chunk_size + 1);
    });
    std::int64_t low = no_node;
    std::int64_t high = 0;
    std::vector<std::pair<std::int64_t, std::int64_t>> spans;
    for (std::uint32_t i = 0; const std::uint32_t count : reach_->within) {
      for (; i < count; ++i) {
        if (!reach_->moves(i)) continue;
        low = std::min<std::int64_t>(low, reach_->states[i]);
        high = std::max<std::int64_t>(high, reach_->states[i]);
      }
      spans.emplace_back(low, high);
    }
    shift_ = radius_ * chunk_size - low;
    for (const auto& [first, last] : spans)
      ranges_.push_back({(first + shift_) / chunk_size, (last + shift_) / chunk_size + 1});
    size_ = (ranges_.back().last + radius_) * chunk_size;
    return offsets_.size() <= most && std::cmp_less(high, box);
  }

  void fill() {
    for (std::size_t k = 0; k < offsets_.size(); ++k) weights_.push_back(layer());
    for_each_inner_edge([&](std::uint32_t from, std::int64_t offset, double weight) {
      weights_[static_cast<std::size_t>(std::ranges::find(offsets_, offset) - offsets_.begin())]
              [cell(from)] += weight;
    });
  }

  const Reach* reach_;
  std::vector<std::int64_t> offsets_;
  std::vector<ZeroArray<double>> weights_;
  std::vector<ChunkRange> ranges_;  // of the states within each number of steps
  std::int64_t radius_ = 1;
  std::int64_t shift_ = 0;
  std::int64_t size_ = 0;
};

}  // namespace probdp::detail
