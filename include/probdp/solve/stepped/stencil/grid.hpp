// The box of a moves() model as one flat array, padded so that every move is a fixed offset.
// The array is cut into chunks; whatever the number of axes, solvers see only those.
#pragma once

#include <algorithm>
#include <cmath>

#include "probdp/solve/context.hpp"

namespace probdp::detail {

inline constexpr std::int64_t chunk_size = 256;

/// Chunks from `first` up to, not including, `last`.
struct ChunkRange {
  std::int64_t first = 0;
  std::int64_t last = 0;
};

class StencilGrid {
 public:
  enum class Kind : std::uint8_t {
    unused,     // padding, or out of reach
    live,       // in the box, not absorbing
    absorbing,  // in the box or one move outside
    forbidden,  // one move outside, not absorbing: an error if it is reached
  };
  struct Start {
    std::int64_t cell;
    Id chance;
  };

  /// Nothing if the model has no stencil, if one would be wasteful, or if the model misbehaves on
  /// some cell: the general methods then decide whether that cell is reached, and name it.
  template <Field F>
  static std::optional<StencilGrid> make(Context<F>& context, bool whole_box, double number_bytes) {
    try {
      std::optional<Moves> moves = context.source().moves(context.view);
      if (!moves) return std::nullopt;
      StencilGrid grid(std::move(*moves), *context.steps);
      if (!grid.lay_out(context.view, context.monitor, context.problem.engine, whole_box,
                        number_bytes, Values<F>::entry_bytes))
        return std::nullopt;
      grid.probe(context.view, context.monitor);
      if (grid.stays_in_box()) return grid;
    } catch (const Cancelled&) {
      throw;
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): declining is the handling
    }
    return std::nullopt;
  }

  std::vector<std::int64_t> offsets;  // of each move, in cells
  std::vector<Id> chances;
  std::vector<Start> starts;
  std::vector<Kind> kinds;
  std::vector<Id> payoffs;
  std::vector<Id> rewards;  // empty if the model has none
  /// Cells that are not live, in order; those of chunk c begin at dead_begin[c].
  std::vector<std::uint32_t> dead;
  std::vector<std::size_t> dead_begin;
  /// The farthest that a move goes, in chunks. As many spare chunks lie at each end.
  std::int64_t radius = 0;
  /// Whether a pull over all the chunks is right in every cell, not only at the starts.
  bool whole = true;

  /// 2 for a push that changes colour at every move, as on a chessboard: only the even or only the
  /// odd cells hold mass, so a layer keeps just those. Otherwise 1.
  std::int64_t fold = 1;

  std::int64_t cells() const { return static_cast<std::int64_t>(kinds.size()); }
  /// Of this and the layers of a solver, if each of its numbers takes so many.
  double bytes_per_cell(double number_bytes) const {
    return sizeof(Kind) + sizeof(Id) + 2 * number_bytes / static_cast<double>(fold) +
           (has_rewards_ ? sizeof(Id) + number_bytes : 0);
  }
  std::int64_t chunks() const { return cells() / chunk_size; }
  ChunkRange inner() const { return {radius, chunks() - radius}; }
  std::uint64_t live_cells() const { return kinds.size() - dead.size() - spare_cells(); }

  /// The chunks that can be occupied within `step` steps.
  ChunkRange reach(std::int64_t step) const;

  /// Whether every move leads forward through the array, or every one backward.
  bool acyclic() const;

  Place place(std::int64_t cell) const {
    cell -= radius * chunk_size;
    return {origin_[0] + cell / (size_[1] * size_[2]), origin_[1] + cell / size_[2] % size_[1],
            origin_[2] + cell % size_[2]};
  }

 private:
  StencilGrid(Moves moves, std::int64_t steps)
      : chances(moves.chances), moves_(std::move(moves)), steps_(steps) {}

  std::size_t spare_cells() const { return static_cast<std::size_t>(2 * radius * chunk_size); }
  std::int64_t flat(const Place& p) const { return (p[0] * size_[1] + p[1]) * size_[2] + p[2]; }
  std::int64_t cell_at(const Place& p) const {
    return radius * chunk_size + flat(p) - flat(origin_);
  }
  static double volume(const Place& first, const Place& last);
  static bool within(const Place& p, const Place& first, const Place& last) {
    return all_axes(first, p, std::less_equal()) && all_axes(p, last, std::less_equal());
  }

  /// How many multisets of at most `steps_` moves there are: a limit on the cells reached.
  double most_reached() const;

  bool find_starts(View& view, std::vector<Place>& places);

  /// Sets the region to solve, the part of the box within reach, and the padding around it.
  bool find_region(const std::vector<Place>& places, bool whole_box);

  bool lay_out(View& view, const Monitor& monitor, Engine engine, bool whole_box,
               double number_bytes, double entry_bytes);
  void record(std::int64_t cell, const Cell& found, Kind unless_absorbing);

  /// Asks about a cell of the padding only if it is outside the box and a live cell moves there.
  void probe_padding(View& view, std::int64_t cell);

  void probe(View& view, Monitor& monitor);

  /// Breadth-first search, needed only if some move leaves the box without being absorbed.
  bool stays_in_box();

  Moves moves_;
  bool has_rewards_ = false;
  std::int64_t steps_;
  Place box_last_{};
  Place first_{};
  Place last_{};
  Place before_{};
  Place after_{};
  Place origin_{};
  Place size_{};
};

}  // namespace probdp::detail
