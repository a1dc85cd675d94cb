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
  ChunkRange reach(std::int64_t step) const {
    const auto [low, high] = std::ranges::minmax(offsets);
    const auto [first, last] = std::ranges::minmax(starts, {}, &Start::cell);
    const auto chunk = [&](Int128 cell) {
      return static_cast<std::int64_t>(std::clamp<Int128>(cell, 0, cells()) / chunk_size);
    };
    return {std::max(chunk(first.cell + Int128{step} * std::min<std::int64_t>(low, 0)), radius),
            std::min(chunk(last.cell + Int128{step} * std::max<std::int64_t>(high, 0)) + 1,
                     inner().last)};
  }

  /// Whether every move leads forward through the array, or every one backward.
  bool acyclic() const {
    const auto [low, high] = std::ranges::minmax(offsets);
    return low > 0 || high < 0;
  }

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
  static double volume(const Place& first, const Place& last) {
    double cells = 1;
    for (std::size_t i = 0; i < 3; ++i) cells *= static_cast<double>(last[i] - first[i]) + 1;
    return cells;
  }
  static bool within(const Place& p, const Place& first, const Place& last) {
    return all_axes(first, p, std::less_equal()) && all_axes(p, last, std::less_equal());
  }

  /// How many multisets of at most `steps_` moves there are: a limit on the cells reached.
  double most_reached() const {
    auto count = static_cast<double>(starts.size());
    for (std::size_t i = 1; i <= moves_.offsets.size() && count < 1e12; ++i) {
      count *= 1 + static_cast<double>(steps_) / static_cast<double>(i);
    }
    return count;
  }

  bool find_starts(View& view, std::vector<Place>& places) {
    Rows rows;
    view.starts(rows);
    bool inside = true;
    for (const Edge& edge : rows.edges) {
      for_each_state(view, edge.target, [&](Node state) {
        const std::optional<Place> place = view.source().place_of(state);
        inside = inside && place && !view.absorbing(state);
        places.push_back(place.value_or(Place{}));
        starts.push_back({0, edge.chance});
      });
    }
    return inside;
  }

  /// Sets the region to solve, the part of the box within reach, and the padding around it.
  bool find_region(const std::vector<Place>& places, bool whole_box) {
    constexpr std::int64_t largest = std::int64_t{1} << 40;
    for (std::size_t i = 0; i < 3; ++i) {
      const auto axis = [&](const Place& p) { return p[i]; };
      const auto [back, forth] = std::ranges::minmax(moves_.offsets, {}, axis);
      const auto [low, high] = std::ranges::minmax(places, {}, axis);
      if (moves_.extent[i] <= 0 || moves_.extent[i] > largest) return false;
      if (back[i] < -largest || forth[i] > largest) return false;
      before_[i] = std::min<std::int64_t>(back[i], 0);
      after_[i] = std::max<std::int64_t>(forth[i], 0);
      box_last_[i] = moves_.extent[i] - 1;
      first_[i] =
          static_cast<std::int64_t>(std::max<Int128>(low[i] + Int128{steps_} * before_[i], 0));
      last_[i] = static_cast<std::int64_t>(
          std::min<Int128>(high[i] + Int128{steps_} * after_[i], box_last_[i]));
    }
    if (whole_box &&
        volume({}, box_last_) <= std::max(4 * volume(first_, last_), tuning.small_grid)) {
      first_ = {};
      last_ = box_last_;
    }
    whole = first_ == Place{} && last_ == box_last_;
    return true;
  }

  bool lay_out(View& view, const Monitor& monitor, Engine engine, bool whole_box,
               double number_bytes, double entry_bytes) {
    std::vector<Place> places;
    if (!find_starts(view, places) || !find_region(places, whole_box)) return false;
    const auto colour = [](const Place& p) { return (p[0] + p[1] + p[2]) & 1; };
    const bool alternates =
        std::ranges::all_of(moves_.offsets, colour) &&
        std::ranges::all_of(places, [&](const Place& p) { return colour(p) == colour(places[0]); });
    fold = alternates && engine == Engine::push ? 2 : 1;
    has_rewards_ = view.has_state_rewards();
    Place end{};
    for (std::size_t i = 0; i < 3; ++i) {
      origin_[i] = first_[i] + before_[i];
      end[i] = last_[i] + after_[i];
      size_[i] = (end[i] - origin_[i] + 1) | (fold - 1);  // odd sides make parity the colour
    }
    const double padded = volume(origin_, end);
    const double region = volume(first_, last_);
    if (padded > std::max(tuning.small_grid, std::min(8 * region, 64 * most_reached())) ||
        padded > 1e9 || region > static_cast<double>(monitor.max_states()) ||
        !monitor.fits(padded * (bytes_per_cell(number_bytes) + entry_bytes))) {
      return false;
    }
    for (const Place& offset : moves_.offsets) {
      offsets.push_back(flat(offset));
      radius = std::max(radius, std::abs(flat(offset)) / chunk_size + 1);
    }
    radius += radius % fold;
    const std::int64_t inner_chunks =
        ((size_[0] * size_[1] * size_[2] - 1) / (chunk_size * fold) + 1) * fold;
    kinds.resize(static_cast<std::size_t>(inner_chunks * chunk_size) + spare_cells());
    for (std::size_t i = 0; i < starts.size(); ++i) starts[i].cell = cell_at(places[i]);
    return true;
  }

  void record(std::int64_t cell, const Cell& found, Kind unless_absorbing) {
    const auto at = static_cast<std::size_t>(cell);
    kinds[at] = found.absorbing ? Kind::absorbing : unless_absorbing;
    payoffs[at] = found.payoff;
    if (!rewards.empty() && kinds[at] == Kind::live) rewards[at] = found.reward;
  }

  /// Asks about a cell of the padding only if it is outside the box and a live cell moves there.
  void probe_padding(View& view, std::int64_t cell) {
    const auto leads_here = [&](std::int64_t offset) {
      return kinds[static_cast<std::size_t>(cell - offset)] == Kind::live;
    };
    if (std::ranges::none_of(offsets, leads_here) || within(place(cell), {}, box_last_)) return;
    Cell found;
    view.source().probe(place(cell), view, {&found, 1});
    record(cell, found, Kind::forbidden);
  }

  void probe(View& view, Monitor& monitor) {
    payoffs.resize(kinds.size());
    if (has_rewards_) rewards.resize(kinds.size());
    std::vector<Cell> line;
    for (Place p = first_; p[0] <= last_[0]; ++p[0]) {
      for (p[1] = first_[1]; p[1] <= last_[1]; ++p[1]) {
        for (p[2] = first_[2]; p[2] <= last_[2]; p[2] += 4096) {
          line.resize(static_cast<std::size_t>(std::min<std::int64_t>(4096, last_[2] - p[2] + 1)));
          view.source().probe(p, view, line);
          for (std::int64_t cell = cell_at(p); const Cell& found : line) {
            record(cell++, found, Kind::live);
          }
          monitor.tick(line.size());
        }
      }
    }
    dead_begin.assign(static_cast<std::size_t>(radius), 0);
    for (std::int64_t cell = inner().first * chunk_size; cell < inner().last * chunk_size; ++cell) {
      Pulse::at(static_cast<std::size_t>(cell));
      if (cell % chunk_size == 0) dead_begin.push_back(dead.size());
      const Kind kind = kinds[static_cast<std::size_t>(cell)];
      if (kind == Kind::unused) probe_padding(view, cell);
      if (kind != Kind::live) dead.push_back(static_cast<std::uint32_t>(cell));
    }
    dead_begin.push_back(dead.size());
  }

  /// Breadth-first search, needed only if some move leaves the box without being absorbed.
  bool stays_in_box() {
    const auto forbidden = [&](std::uint32_t cell) { return kinds[cell] == Kind::forbidden; };
    if (std::ranges::none_of(dead, forbidden)) return true;
    whole = false;
    std::vector<bool> seen(kinds.size());
    std::vector<std::int64_t> layer;
    std::ranges::transform(starts, std::back_inserter(layer), &Start::cell);
    for (std::int64_t step = 0; step < steps_ && !layer.empty(); ++step) {
      for (const std::int64_t cell : std::exchange(layer, {})) {
        for (const std::int64_t offset : offsets) {
          const auto to = static_cast<std::size_t>(cell + offset);
          if (kinds[to] == Kind::forbidden) return false;
          if (kinds[to] == Kind::live && !seen[to]) layer.push_back(cell + offset);
          seen[to] = true;
        }
      }
    }
    return true;
  }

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
