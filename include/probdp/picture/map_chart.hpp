// What a heat map or a policy map shows, before it is drawn as text or as SVG.
#pragma once

#include <numeric>

#include "probdp/picture/scale.hpp"
#include "probdp/picture/slices.hpp"

namespace probdp::detail {

struct MapAxis {
  std::string name;
  Bins bins = {};
  /// The model's own, by cell, if this is the only axis; empty where a cell has no state.
  std::vector<std::string> names = {};

  std::size_t count() const { return bins.count; }
  std::string label(std::size_t at) const {
    return at < names.size() && !names[at].empty() ? names[at] : bins.label(at);
  }
  std::size_t longest_label() const {
    std::size_t longest = 0;
    for (std::size_t at = 0; at < count(); ++at)
      longest = std::max(longest, character_count(label(at)));
    return longest;
  }
};

/// A map with more cells has no room for a value in each.
inline constexpr std::size_t most_cells_with_values = 400;
inline constexpr std::size_t longest_name = 24;

struct MapChart {
  MapAxis down;
  MapAxis across;
  /// By row. Nothing where there is no state; in a policy map, the place of the action.
  std::vector<std::optional<double>> cells = {};
  /// The model's own name for each cell of a small map.
  std::vector<std::string> names = {};
  /// In the order of their names, with the few characters that stand for each.
  std::vector<std::string> actions = {};
  std::vector<std::string> symbols = {};
  Scale scale = {};
  std::string note = {};

  /// Its value or its symbol.
  std::string cell_text(std::size_t i) const {
    const std::optional<double>& x = cells[i];
    if (!x) return "";
    if (!actions.empty()) return symbols[static_cast<std::size_t>(*x)];
    // Beside 0.996, 0.00816 is 0.008, which keeps cells narrow.
    const double largest = std::max(std::abs(scale.low), std::abs(scale.high));
    const double lower_places =
        std::floor(std::log10(largest)) - std::floor(std::log10(std::abs(*x)));
    if (scale.logarithmic || !(lower_places > 0) || std::abs(*x) >= 0.1) return short_number(*x);
    return decimal(*x, lower_places > 1 ? 1 : 2);
  }
  std::size_t longest_cell_text() const {
    std::size_t longest = 1;
    for (std::size_t i = 0; i < cells.size(); ++i)
      longest = std::max(longest, character_count(cell_text(i)));
    return longest;
  }
};

inline std::string axis_name(const Labels& labels, std::size_t axis, std::size_t count) {
  if (axis < labels.axes.size()) return labels.axes[axis];
  return count <= 1 ? "state" : "coordinate " + std::to_string(axis + 1);
}

/// Of valid text.
inline std::vector<std::string> characters_of(std::string_view text) {
  std::vector<std::string> all;
  for (; !text.empty(); text.remove_prefix(all.back().size()))
    all.emplace_back(first_character(text));
  return all;
}

/// Each name whole if all are short, or the fewest first letters that tell them apart, or else its
/// place.
inline std::vector<std::string> action_symbols(const std::vector<std::string>& actions) {
  constexpr std::size_t longest = 3;
  const auto is_short = [](const std::string& name) { return character_count(name) <= longest; };
  const auto is_number = [](const std::string& name) {
    return name.find_first_not_of("-0123456789") == std::string::npos;
  };
  const bool are_numbers = std::ranges::all_of(actions, is_number);
  if (are_numbers && std::ranges::all_of(actions, is_short)) return actions;
  std::vector<std::string> symbols(actions.size());
  for (std::size_t length = 0; length < longest && !are_numbers; ++length) {
    for (std::size_t i = 0; i < actions.size(); ++i) {
      const std::vector<std::string> letters = characters_of(printable(actions[i], longest_name));
      if (length < letters.size()) symbols[i] += letters[length];
    }
    if (std::set(symbols.begin(), symbols.end()).size() == symbols.size()) return symbols;
  }
  for (std::size_t i = 0; i < symbols.size(); ++i) symbols[i] = std::to_string(i + 1);
  return symbols;
}

inline Scale scale_of(const std::vector<std::optional<double>>& cells) {
  std::vector<double> values;
  for (const std::optional<double> x : cells) {
    if (x && std::isfinite(*x)) values.push_back(*x);
  }
  if (values.empty()) return {};
  std::ranges::sort(values);
  Scale scale{values.front(), values.back()};
  // A scale of logarithms, where most of the map would otherwise have one colour.
  const auto positive = std::ranges::upper_bound(values, 0.0);
  scale.logarithmic = scale.low >= 0 && positive != values.end() &&
                      positive[(values.end() - positive) / 2] < scale.high / 100;
  if (scale.logarithmic) scale.low = std::max(*positive, scale.high * 1e-12);
  return scale;
}

/// From the places in which the actions were met to those of their names, numbers by their size.
inline void order_actions(MapChart& chart) {
  const std::vector<std::string> as_met = chart.actions;
  std::ranges::sort(chart.actions, {}, [](const std::string& name) {
    const bool is_count = name.find_first_not_of("0123456789") == std::string::npos;
    return std::pair(is_count ? name.size() : std::string::npos, name);
  });
  for (std::optional<double>& cell : chart.cells) {
    if (!cell) continue;
    const auto found = std::ranges::find(chart.actions, as_met[static_cast<std::size_t>(*cell)]);
    cell = static_cast<double>(found - chart.actions.begin());
  }
  chart.symbols = action_symbols(chart.actions);
}

/// With at most so many cells down and across.
inline MapChart lay_out_map(const Marks& marks, const Labels& labels, std::size_t most_down,
                            std::size_t most_across) {
  MapChart chart;
  const auto [down, across] = map_axes(marks);
  const std::vector<std::int64_t> held = richest_slice(marks, down.value_or(across), across);
  for (std::size_t axis = 0; axis < held.size(); ++axis) {
    if (axis == down || axis == across) continue;
    chart.note += axis_name(labels, axis, held.size()) + " = " + std::to_string(held[axis]) + ". ";
  }
  const auto for_each_shown = [&](auto visit) {
    for_each_in_slice(marks, held, down.value_or(across), across, visit);
  };
  Hull hull;
  for_each_shown([&](std::size_t /*i*/, const auto& position) { hull.include(position); });
  const auto fit_axis = [&](std::size_t axis, std::size_t most) {
    return MapAxis{axis_name(labels, axis, held.size()),
                   Bins::between(hull.low[axis], hull.high[axis], most)};
  };
  chart.across = fit_axis(across, most_across);
  if (down) chart.down = fit_axis(*down, most_down);

  chart.cells.resize(chart.down.count() * chart.across.count());
  const Int128 states_per_cell = chart.down.bins.span * chart.across.bins.span;
  if (marks.are_named() && states_per_cell == 1 && chart.cells.size() <= most_cells_with_values)
    chart.names.resize(chart.cells.size());
  std::vector<double> counts(chart.cells.size());
  std::map<std::string, std::size_t> places;
  for_each_shown([&](std::size_t i, const auto& position) {
    const std::size_t row = down ? chart.down.bins.place(position[*down]) : 0;
    const std::size_t cell = row * chart.across.count() + chart.across.bins.place(position[across]);
    if (!chart.names.empty()) chart.names[cell] = printable(marks.name(i), longest_name);
    if (!marks.are_actions()) {
      chart.cells[cell] = chart.cells[cell].value_or(0) + marks.value(i);
      ++counts[cell];
    } else if (!chart.cells[cell]) {
      const std::string action = marks.action(i);
      const auto [place, fresh] = places.try_emplace(action, places.size());
      if (fresh) chart.actions.push_back(action);
      chart.cells[cell] = static_cast<double>(place->second);
    }
  });
  for (std::size_t cell = 0; cell < counts.size(); ++cell) {
    if (counts[cell] > 1) *chart.cells[cell] /= counts[cell];
  }
  if (!down) chart.across.names = chart.names;
  if (states_per_cell > 1) {
    const auto text = [](Int128 span) { return std::to_string(static_cast<std::uint64_t>(span)); };
    chart.note += std::string("A cell is the ") + (places.empty() ? "mean" : "first") + " of " +
                  text(chart.down.bins.span) + " x " + text(chart.across.bins.span) + " states.";
  }
  places.empty() ? void(chart.scale = scale_of(chart.cells)) : order_actions(chart);
  return chart;
}

}  // namespace probdp::detail
