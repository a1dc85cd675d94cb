#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace probdp::detail {

/// The least box around some positions.
struct Hull {
  std::vector<std::int64_t> low;
  std::vector<std::int64_t> high;

  void include(const std::vector<std::int64_t>& position);
  double side(std::size_t axis) const;
  double volume() const;

  std::vector<std::size_t> varying_axes() const;
};

}  // namespace probdp::detail
