// The order in which chunks are advanced. A pass takes several steps at once, each trailing the one
// before by the stencil's radius, so that a chunk is reused while it is still in cache. Threads
// take slabs that shrink by the radius at each step, then fill in the wedges left between them. A
// chunk is computed from the same inputs in any order, so results do not depend on the thread
// count.
#pragma once

#include "probdp/solve/stepped/stencil/grid.hpp"
#include "probdp/solve/stepped/stencil/threads.hpp"

namespace probdp::detail {

inline constexpr std::int64_t deepest_pass = 32;

/// Takes the steps `first_step + i`, each over `ranges[i]`, through `update(step, chunk)`.
void run_pass(std::int64_t first_step, std::span<const ChunkRange> ranges, ChunkRange all,
              std::int64_t radius, std::int64_t slabs, auto update) {
  const auto depth = static_cast<std::int64_t>(ranges.size());
  const auto cover = [&](std::int64_t level, std::int64_t first, std::int64_t last) {
    const ChunkRange range = ranges[static_cast<std::size_t>(level)];
    last = std::min(last, range.last);
    for (std::int64_t chunk = std::max(first, range.first); chunk < last; ++chunk) {
      update(first_step + level, chunk);
    }
  };
  const auto border = [&](std::int64_t i) {
    return all.first + (all.last - all.first) * i / slabs;
  };
  const std::int64_t stride = std::max<std::int64_t>(4 * radius, 16);
  in_parallel(slabs, [&](std::int64_t slab) {
    const std::int64_t end = border(slab + 1);
    for (std::int64_t front = border(slab); front < end + depth * radius; front += stride) {
      for (std::int64_t level = 0; level < depth; ++level) {
        const std::int64_t lag = level * radius;
        cover(level, std::max(front - lag, border(slab) + (slab == 0 ? 0 : lag)),
              std::min(front - lag + stride, end - (slab + 1 == slabs ? 0 : lag)));
      }
    }
  });
  if (slabs == 1) return;
  note_method(Method::threads);
  // The last thread has no wedge. A smaller team would end it, and the next pass start another.
  in_parallel(slabs == 2 ? 1 : slabs, [&](std::int64_t wedge) {
    for (std::int64_t level = 1; level < depth && wedge + 1 < slabs; ++level) {
      cover(level, border(wedge + 1) - level * radius, border(wedge + 1) + level * radius);
    }
  });
}

/// Takes `depth` steps from `step`, where step s is `update(s, chunk)` for the chunks in
/// `range_of(s)`. Returns all the chunks that it touched.
ChunkRange take_pass(std::int64_t step, std::int64_t depth, auto range_of, std::int64_t radius,
                     std::int64_t slabs, auto update) {
  std::array<ChunkRange, deepest_pass> ranges{};
  ChunkRange all = range_of(step);
  for (std::int64_t level = 0; level < depth; ++level) {
    const ChunkRange range = ranges.at(static_cast<std::size_t>(level)) = range_of(step + level);
    all = {std::min(all.first, range.first), std::max(all.last, range.last)};
  }
  run_pass(step, std::span(ranges).first(static_cast<std::size_t>(depth)), all, radius, slabs,
           update);
  return all;
}

struct PassShape {
  std::int64_t depth = 1;
  std::int64_t slabs = 1;
};

/// For doubles: as deep as fits a typical level-2 cache, and as many slabs as pay for a thread.
inline PassShape pass_shape(ChunkRange range, std::int64_t radius, int threads,
                            std::size_t arrays = 2) {
  const auto cached_chunks = static_cast<std::int64_t>(tuning.cached_chunks / arrays);
  const std::int64_t chunks = range.last - range.first;
  const std::int64_t paying = chunks / std::max(tuning.least_slab, 8 * radius);
  const std::int64_t slabs = paying > 1 ? std::min(paying, startable_threads(threads)) : 1;
  const std::int64_t depth = std::clamp<std::int64_t>(cached_chunks / radius - 4, 1, deepest_pass);
  return {slabs == 1 ? depth : std::min(depth, chunks / slabs / (8 * radius)), slabs};
}

}  // namespace probdp::detail
