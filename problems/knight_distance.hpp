// How few moves take a knight from one square to another? Ask with shortest_path; or leave out the
// goal, and ask for every square with distances.
#pragma once

#include <optional>

#include "knight.hpp"

namespace probdp::problems {

struct KnightDistance {
  using State = Point<2>;
  int rows, cols;
  State from;
  std::optional<State> to = std::nullopt;

  State start() const { return from; }
  Box<State> space() const { return {{0, 0}, {rows - 1, cols - 1}}; }
  void transitions(State square, auto& next) const {
    for (const State move : knight_moves) {
      next(space().contains(square + move) ? square + move : square, Ratio{1, 8});
    }
  }
  bool absorbing(State square) const { return square == to; }
  bool payoff(State square) const { return square == to; }
};

}  // namespace probdp::problems
