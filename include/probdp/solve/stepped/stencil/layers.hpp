// The two layers of a stencil and their advance, shared by push and pull.
#pragma once

#include "probdp/solve/stepped/stencil/cells.hpp"
#include "probdp/solve/stepped/stencil/schedule.hpp"

namespace probdp::detail {

template <class Cells>
class StencilLayers {
 public:
  using Number = typename Cells::Number;

  /// Each cell gathers from those at `direction` times the offset of each move.
  StencilLayers(Monitor& monitor, const Options& options, const StencilGrid& grid, Cells& cells,
                int direction)
      : monitor_(monitor), grid_(grid), cells_(cells), threads_(thread_count(options)) {
    monitor.reserve(bytes(0));
    note_method(Cells::method);
    if (grid.fold == 2) note_method(Method::folded_stencil);
    for (std::int64_t step = 0; step < 2; ++step) {
      for (const std::int64_t offset : grid.offsets) {
        const std::int64_t apart =
            (cell(step + 1, 0) + direction * offset - cell(step, 0)) / grid.fold;
        offsets_[side(step)].push_back(apart);
        const std::int64_t shifted = apart + radius_ * chunk_size;
        sources_.push_back(shifted / chunk_size - radius_);
        sources_.push_back((shifted + chunk_size - 1) / chunk_size - radius_);
      }
    }
    std::ranges::sort(sources_);
    sources_.erase(std::ranges::unique(sources_).begin(), sources_.end());
    for (std::size_t side = 0; side < 2; ++side) {
      resize_paced(storage_[side], static_cast<std::size_t>(size()) + line);
      // Aligned to a cache line, so that no vector store straddles two.
      const auto address = reinterpret_cast<std::uintptr_t>(storage_[side].data());
      numbers_[side] = storage_[side].data() + (line - address / sizeof(Number) % line) % line;
      occupied_[side].resize(static_cast<std::size_t>(size() / chunk_size));
    }
  }

  /// The entries of a layer, and the cell that one stands for: itself, unless the grid is folded.
  std::int64_t size() const { return grid_.cells() / grid_.fold; }
  std::int64_t cell(std::int64_t step, std::int64_t entry) const {
    return entry * grid_.fold + ((grid_.starts[0].cell ^ step) & (grid_.fold - 1));
  }

  Number* layer(std::int64_t step) { return numbers_[side(step)]; }
  /// False only if the whole chunk is zero.
  std::uint8_t& occupied(std::int64_t step, std::int64_t chunk) {
    return occupied_[side(step)][static_cast<std::size_t>(chunk)];
  }
  bool empty(std::int64_t step) const { return std::ranges::count(occupied_[side(step)], 1) == 0; }

  /// Fills a chunk of the layer after `step`. `extra` is null or the chunk's own addends.
  void gather(std::int64_t step, std::int64_t chunk, const Number* extra) {
    Number* to = layer(step + 1) + chunk * chunk_size;
    std::uint8_t& result = occupied(step + 1, chunk);
    const auto fed = [&](std::int64_t source) { return occupied(step, chunk + source) != 0; };
    if (extra != nullptr || std::ranges::any_of(sources_, fed)) {
      result =
          cells_.gather(offsets_[side(step)], layer(step) + chunk * chunk_size, extra, to) ? 1 : 0;
    } else if (std::exchange(result, 0) != 0) {
      for (std::int64_t i = 0; i < chunk_size; ++i) cells_.clear(to[i]);
    }
  }

  /// Takes one pass of at most `most` steps from `step`, and returns how many it took. Step s is
  /// `update(s, chunk)` for the chunks in `range_of(s)`.
  std::int64_t pass(std::int64_t step, std::int64_t most, auto range_of, auto update) {
    PassShape shape;
    if constexpr (Cells::vectorised) shape = pass_shape(range_of(step), radius_, threads_);
    const std::int64_t taken = std::min(shape.depth, most);
    const ChunkRange all = take_pass(step, taken, range_of, radius_, shape.slabs, update);
    monitor_.set_step(step + taken);
    monitor_.tick(static_cast<std::uint64_t>(work(all, step, step + taken)),
                  [&] { return static_cast<std::size_t>(bytes(step + taken)); });
    return taken;
  }

  double bytes(std::int64_t step) const {
    return static_cast<double>(grid_.cells()) * grid_.bytes_per_cell(cells_.bytes_per_cell(step));
  }

  /// Of the steps from `first` to `last` over `range`, in the Monitor's units.
  double work(ChunkRange range, std::int64_t first, std::int64_t last) const {
    return static_cast<double>((range.last - range.first) * chunk_size) *
           static_cast<double>(grid_.offsets.size()) * static_cast<double>(last - first) *
           cells_.cost(first + (last - first) / 2);
  }

 private:
  static constexpr std::size_t line = 8;
  static std::size_t side(std::int64_t step) { return static_cast<std::size_t>(step & 1); }

  Monitor& monitor_;
  const StencilGrid& grid_;
  Cells& cells_;
  int threads_;
  std::int64_t radius_ = grid_.radius / grid_.fold;
  std::array<std::vector<std::int64_t>, 2> offsets_;  // for even and for odd steps
  std::vector<std::int64_t> sources_;  // the chunks that a chunk reads, relative to it
  std::array<std::vector<Number>, 2> storage_;
  std::array<Number*, 2> numbers_{};
  std::array<std::vector<std::uint8_t>, 2> occupied_;
};

}  // namespace probdp::detail
