// Which two coordinates of a table a map shows, and where it holds the others.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>

#include "probdp/picture/marks.hpp"

namespace probdp::detail {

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

}  // namespace probdp::detail
