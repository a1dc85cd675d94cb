#pragma once

#include "probdp/model/hull.hpp"
#include "probdp/number/build.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE void Hull::include(const std::vector<std::int64_t>& position) {
  if (low.empty()) low = high = position;
  for (std::size_t axis = 0; axis < position.size(); ++axis) {
    low[axis] = std::min(low[axis], position[axis]);
    high[axis] = std::max(high[axis], position[axis]);
  }
}

PROBDP_COMPILED_ONCE double Hull::side(std::size_t axis) const {
  return static_cast<double>(high[axis]) - static_cast<double>(low[axis]) + 1;
}

PROBDP_COMPILED_ONCE double Hull::volume() const {
  double cells = 1;
  for (std::size_t axis = 0; axis < low.size(); ++axis) cells *= side(axis);
  return cells;
}

PROBDP_COMPILED_ONCE std::vector<std::size_t> Hull::varying_axes() const {
  std::vector<std::size_t> varying;
  for (std::size_t axis = 0; axis < low.size(); ++axis) {
    if (low[axis] != high[axis]) varying.push_back(axis);
  }
  return varying;
}

}  // namespace probdp::detail
