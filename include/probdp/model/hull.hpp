#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace probdp::detail {

/// The least box around some positions.
struct Hull {
  std::vector<std::int64_t> low;
  std::vector<std::int64_t> high;

  void include(const std::vector<std::int64_t>& position) {
    if (low.empty()) low = high = position;
    for (std::size_t axis = 0; axis < position.size(); ++axis) {
      low[axis] = std::min(low[axis], position[axis]);
      high[axis] = std::max(high[axis], position[axis]);
    }
  }

  double side(std::size_t axis) const {
    return static_cast<double>(high[axis]) - static_cast<double>(low[axis]) + 1;
  }

  double volume() const {
    double cells = 1;
    for (std::size_t axis = 0; axis < low.size(); ++axis) cells *= side(axis);
    return cells;
  }

  std::vector<std::size_t> varying_axes() const {
    std::vector<std::size_t> varying;
    for (std::size_t axis = 0; axis < low.size(); ++axis) {
      if (low[axis] != high[axis]) varying.push_back(axis);
    }
    return varying;
  }
};

}  // namespace probdp::detail
