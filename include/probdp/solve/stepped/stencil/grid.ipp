#pragma once

#include "probdp/number/build.hpp"
#include "probdp/solve/stepped/stencil/grid.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE ChunkRange StencilGrid::reach(std::int64_t step) const {
  const auto [low, high] = std::ranges::minmax(offsets);
  const auto [first, last] = std::ranges::minmax(starts, {}, &Start::cell);
  const auto chunk = [&](Int128 cell) {
    return static_cast<std::int64_t>(std::clamp<Int128>(cell, 0, cells()) / chunk_size);
  };
  return {std::max(chunk(first.cell + Int128{step} * std::min<std::int64_t>(low, 0)), radius),
          std::min(chunk(last.cell + Int128{step} * std::max<std::int64_t>(high, 0)) + 1,
                   inner().last)};
}

PROBDP_COMPILED_ONCE bool StencilGrid::acyclic() const {
  const auto [low, high] = std::ranges::minmax(offsets);
  return low > 0 || high < 0;
}

inline double StencilGrid::volume(const Place& first, const Place& last) {
  double cells = 1;
  for (std::size_t i = 0; i < 3; ++i) cells *= static_cast<double>(last[i] - first[i]) + 1;
  return cells;
}

inline double StencilGrid::most_reached() const {
  auto count = static_cast<double>(starts.size());
  for (std::size_t i = 1; i <= moves_.offsets.size() && count < 1e12; ++i) {
    count *= 1 + static_cast<double>(steps_) / static_cast<double>(i);
  }
  return count;
}

inline bool StencilGrid::find_starts(View& view, std::vector<Place>& places) {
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

inline bool StencilGrid::find_region(const std::vector<Place>& places, bool whole_box) {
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

PROBDP_COMPILED_ONCE bool StencilGrid::lay_out(View& view, const Monitor& monitor, Engine engine,
                                               bool whole_box, double number_bytes,
                                               double entry_bytes) {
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

inline void StencilGrid::record(std::int64_t cell, const Cell& found, Kind unless_absorbing) {
  const auto at = static_cast<std::size_t>(cell);
  kinds[at] = found.absorbing ? Kind::absorbing : unless_absorbing;
  payoffs[at] = found.payoff;
  if (!rewards.empty() && kinds[at] == Kind::live) rewards[at] = found.reward;
}

inline void StencilGrid::probe_padding(View& view, std::int64_t cell) {
  const auto leads_here = [&](std::int64_t offset) {
    return kinds[static_cast<std::size_t>(cell - offset)] == Kind::live;
  };
  if (std::ranges::none_of(offsets, leads_here) || within(place(cell), {}, box_last_)) return;
  Cell found;
  view.source().probe(place(cell), view, {&found, 1});
  record(cell, found, Kind::forbidden);
}

PROBDP_COMPILED_ONCE void StencilGrid::probe(View& view, Monitor& monitor) {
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

PROBDP_COMPILED_ONCE bool StencilGrid::stays_in_box() {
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

}  // namespace probdp::detail
