// L[x] is the sum of a grid's points over the squares x knight's moves from the start, and
// T[x] = L[x] + T[x + L[x]], where nothing is added past the last layer or when L[x] is 0.
// Which is the least x with the largest T?
#pragma once

#include <algorithm>
#include <vector>

#include "knight_distance.hpp"

namespace probdp::problems {

struct Geekland {
  std::vector<std::vector<int>> points;  // none is negative
  Point<2> from;

  KnightDistance board() const {
    return {static_cast<int>(points.size()), static_cast<int>(points.at(0).size()), from};
  }

  /// T, by layer.
  std::vector<std::size_t> totals(const Options& options = {}) const {
    std::vector<std::size_t> total;
    for (const auto& [square, moves] : distances(board(), options)) {
      total.resize(static_cast<std::size_t>(moves) + 1);
      const auto& row = points[static_cast<std::size_t>(square[0])];
      total.back() += static_cast<std::size_t>(row.at(static_cast<std::size_t>(square[1])));
    }
    for (std::size_t x = total.size(); x-- > 0;) {
      if (total[x] != 0 && x + total[x] < total.size()) total[x] += total[x + total[x]];
    }
    return total;
  }

  static std::ptrdiff_t best_layer(const std::vector<std::size_t>& totals) {
    return std::ranges::max_element(totals) - totals.begin();
  }
};

}  // namespace probdp::problems
