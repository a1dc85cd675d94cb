// A knight on an n x n board makes k moves, each uniformly random among its 8. A move off the board
// is final. What is the chance that it is still on the board?
#pragma once

#include <array>
#include <cstdint>
#include <probdp/probdp.hpp>

namespace probdp::problems {

inline constexpr std::array<Point<2>, 8> knight_moves{
    {{1, 2}, {2, 1}, {2, -1}, {1, -2}, {-1, -2}, {-2, -1}, {-2, 1}, {-1, 2}}};

struct Knight {
  using State = Point<2>;
  int n;
  std::int64_t k;
  State from;

  State start() const { return from; }
  std::int64_t steps() const { return k; }
  Box<State> space() const { return {{0, 0}, {n - 1, n - 1}}; }
  auto moves() const { return equally_likely<State>(knight_moves); }
  bool absorbing(State square) const { return !space().contains(square); }
  bool payoff(State square) const { return !absorbing(square); }
};

}  // namespace probdp::problems
