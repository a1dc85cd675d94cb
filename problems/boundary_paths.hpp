// A ball on an m x n grid moves to a neighbouring cell at each step. How many sequences of at most
// `max_move` moves take it off the grid? Ask with count_paths.
#pragma once

#include <probdp/probdp.hpp>

namespace probdp::problems {

struct BoundaryPaths {
  using State = Point<2>;
  int m, n;
  std::int64_t max_move;
  State from;

  State start() const { return from; }
  std::int64_t steps() const { return max_move; }
  Box<State> space() const { return {{0, 0}, {m - 1, n - 1}}; }
  auto moves() const { return equally_likely<State>({{0, 1}, {1, 0}, {0, -1}, {-1, 0}}); }
  bool absorbing(State cell) const { return !space().contains(cell); }
  bool payoff(State cell) const { return absorbing(cell); }
};

}  // namespace probdp::problems
