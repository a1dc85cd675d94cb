// What a picture shows, before it is drawn as text or as SVG.
#pragma once

#include <cmath>
#include <map>
#include <set>
#include <variant>
#include <vector>

#include "probdp/io/decimal.hpp"
#include "probdp/io/text.hpp"
#include "probdp/picture/marks.hpp"

namespace probdp::detail {

inline std::string short_number(double x) { return decimal(x, 3); }

struct BarChart {
  struct Bar {
    std::string name;
    double value;
  };
  std::string key;
  std::vector<Bar> bars = {};
  double low = 0;  // of the finite values and 0
  double high = 0;
  std::string note = {};

  /// From 0 at `low` to 1 at `high`.
  double share(double x) const {
    return high > low ? (std::clamp(x, low, high) / 2 - low / 2) / (high / 2 - low / 2) : 0;
  }
};

/// `count` cells of `span` coordinates each, from `first`.
struct MapAxis {
  std::string name;
  std::int64_t first = 0;
  std::uint64_t span = 1;
  std::size_t count = 1;

  std::size_t cell(std::int64_t x) const {
    return (static_cast<std::uint64_t>(x) - static_cast<std::uint64_t>(first)) / span;
  }
  std::string label(std::size_t at) const {
    return std::to_string(static_cast<std::int64_t>(static_cast<std::uint64_t>(first) + at * span));
  }
};

struct MapChart {
  MapAxis down;
  MapAxis across;
  /// By row. Nothing where there is no state; in a policy map, the place of the action.
  std::vector<std::optional<double>> cells = {};
  std::vector<std::string> actions = {};
  double low = 0;
  double high = 0;
  bool logarithmic = false;
  std::string note = {};

  /// From 0 at `low` to 1 at `high`.
  double share(double x) const {
    x = std::clamp(x, low, high);
    if (!(high > low)) return 1;
    return logarithmic ? std::log(x / low) / std::log(high / low)
                       : (x / 2 - low / 2) / (high / 2 - low / 2);
  }
  double value_at(double part) const {
    return logarithmic ? low * std::pow(high / low, part) : low * (1 - part) + high * part;
  }
};

inline std::string axis_name(const Labels& labels, std::size_t axis, std::size_t count) {
  if (axis < labels.axes.size()) return labels.axes[axis];
  return count <= 1 ? "state" : "coordinate " + std::to_string(axis + 1);
}

/// Beyond `most` bars, the ends that would not show are left out, and then neighbours share a bar.
inline BarChart lay_out_bars(const Marks& marks, const Labels& labels, std::size_t most) {
  BarChart chart{labels.axes.size() == 1 ? labels.axes[0] : "state"};
  double greatest = 0;
  for (std::size_t i = 0; i < marks.size(); ++i) {
    if (const double x = marks.value(i); std::isfinite(x))
      greatest = std::max(greatest, std::abs(x));
  }
  std::size_t first = 0;
  std::size_t last = marks.size();
  const auto hidden = [&](std::size_t i) { return std::abs(marks.value(i)) < greatest / 1000; };
  while (last - first > most && hidden(last - 1)) --last;
  while (last - first > most && hidden(first)) ++first;
  if (last - first < marks.size()) chart.note = "Ends under 1/1000 of the highest are left out. ";
  const std::size_t span = std::max<std::size_t>((last - first + most - 1) / most, 1);
  if (span > 1)
    chart.note += "A bar is the mean of " + std::to_string(span) + ", from the one named.";
  for (std::size_t i = first; i < last; i += span) {
    const std::size_t count = std::min(span, last - i);
    double mean = 0;
    for (std::size_t j = i; j < i + count; ++j) mean += marks.value(j) / static_cast<double>(count);
    chart.bars.push_back({marks.name(i), mean});
    if (!std::isfinite(mean)) continue;
    chart.low = std::min(chart.low, mean);
    chart.high = std::max(chart.high, mean);
  }
  return chart;
}

/// Sets that only choose what to show stop growing at this size, so that a large table costs
/// little.
inline constexpr std::size_t most_remembered = 1U << 13U;

/// The axis that runs down, if any, and the one that runs across: those with the most values.
inline std::pair<std::optional<std::size_t>, std::size_t> map_axes(const Marks& marks) {
  std::vector<std::size_t> varying = hull_of(marks).varying_axes();
  std::map<std::size_t, std::set<std::int64_t>> values;
  for (std::size_t i = 0; i < marks.size() && varying.size() > 2; ++i) {
    const std::vector<std::int64_t> position = marks.position(i);
    for (const std::size_t axis : varying) {
      if (values[axis].size() < most_remembered) values[axis].insert(position[axis]);
    }
  }
  while (varying.size() > 2) {
    // Of axes that are about as long, the first and the last stay.
    const auto length = [&](std::size_t axis) {
      return values[axis].size() * (axis == varying.front() || axis == varying.back() ? 5 : 4);
    };
    varying.erase(std::ranges::min_element(varying, {}, length));
  }
  if (varying.size() < 2) return {std::nullopt, varying.empty() ? 0 : varying[0]};
  return {varying.front(), varying.back()};
}

inline MapAxis fit_axis(const Hull& hull, std::size_t axis, const Labels& labels,
                        std::size_t most) {
  MapAxis fitted{axis_name(labels, axis, hull.low.size()), hull.low[axis]};
  fitted.span = fitted.cell(hull.high[axis]) / most + 1;
  fitted.count = fitted.cell(hull.high[axis]) + 1;
  return fitted;
}

inline void fit_scale(MapChart& chart) {
  std::vector<double> values;
  for (const std::optional<double> x : chart.cells) {
    if (x && std::isfinite(*x)) values.push_back(*x);
  }
  if (values.empty()) return;
  std::ranges::sort(values);
  chart.low = values.front();
  chart.high = values.back();
  // A scale of logarithms, where most of the map would otherwise have one colour.
  const auto positive = std::ranges::upper_bound(values, 0.0);
  chart.logarithmic = chart.low >= 0 && positive != values.end() &&
                      positive[(values.end() - positive) / 2] < chart.high / 100;
  if (chart.logarithmic) chart.low = std::max(*positive, chart.high * 1e-12);
}

/// The other coordinates of the slice that shows the most: distinct numbers, or states with an
/// action.
inline std::vector<std::int64_t> richest_slice(const Marks& marks, std::size_t down,
                                               std::size_t across) {
  struct Shown {
    std::size_t actions = 0;
    std::set<double> numbers;
  };
  std::map<std::vector<std::int64_t>, Shown> slices;
  // Of very many numbers, the same few are counted in every slice.
  const std::size_t one_in = marks.size() / (4 * most_remembered) + 1;
  for (std::size_t i = 0; i < marks.size(); ++i) {
    std::vector<std::int64_t> held = marks.position(i);
    held[down] = held[across] = 0;
    if (slices.size() == most_remembered && !slices.contains(held)) continue;
    Shown& shown = slices[held];
    if (marks.are_actions()) {
      ++shown.actions;
    } else if (const double x = marks.value(i);
               !std::isnan(x) && std::hash<double>()(x) % one_in == 0) {
      shown.numbers.insert(x);
    }
  }
  const auto richness = [](const auto& slice) {
    return slice.second.actions + slice.second.numbers.size();
  };
  return std::ranges::max_element(slices, {}, richness)->first;
}

/// Calls `visit(i, position)` for the marks that differ from `held` only on those two axes.
void for_each_in_slice(const Marks& marks, std::vector<std::int64_t> held, std::size_t down,
                       std::size_t across, auto visit) {
  for (std::size_t i = 0; i < marks.size(); ++i) {
    const std::vector<std::int64_t> position = marks.position(i);
    held[down] = position[down];
    held[across] = position[across];
    if (position == held) visit(i, position);
  }
}

/// At most `most` cells a side.
inline MapChart lay_out_map(const Marks& marks, const Labels& labels, std::size_t most) {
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
  chart.across = fit_axis(hull, across, labels, most);
  if (down) chart.down = fit_axis(hull, *down, labels, most);
  chart.cells.resize(chart.down.count * chart.across.count);
  std::vector<double> counts(chart.cells.size());
  std::map<std::string, std::size_t> places;
  for_each_shown([&](std::size_t i, const auto& position) {
    const std::size_t cell = (down ? chart.down.cell(position[*down]) : 0) * chart.across.count +
                             chart.across.cell(position[across]);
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
  if (chart.down.span > 1 || chart.across.span > 1) {
    chart.note += std::string("A cell is the ") + (places.empty() ? "mean" : "first") + " of " +
                  std::to_string(chart.down.span) + " x " + std::to_string(chart.across.span) +
                  " states.";
  }
  if (places.empty()) fit_scale(chart);
  return chart;
}

}  // namespace probdp::detail
