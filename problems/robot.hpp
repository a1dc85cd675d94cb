// A robot stays put or moves left, right or down, choosing evenly among the moves that keep it on
// the board. How many steps does it take, on average, to reach the bottom row?
#pragma once

#include <probdp/probdp.hpp>

namespace probdp::problems {

struct Robot {
  using State = Point<2>;
  int rows, cols;
  State from;

  State start() const { return from; }
  Box<State> space() const { return {{0, 0}, {rows - 1, cols - 1}}; }
  void transitions(State square, auto& next) const {
    const auto [row, col] = square;
    const Ratio each{1, 2 + (col > 0 ? 1 : 0) + (col < cols - 1 ? 1 : 0)};
    if (col > 0) next({row, col - 1}, each);
    if (col < cols - 1) next({row, col + 1}, each);
    next({row + 1, col}, each);
    next(square, each);
  }
  bool absorbing(State square) const { return square[0] == rows - 1; }
  int reward(State /*square*/) const { return 1; }
};

}  // namespace probdp::problems
