// A ball falls past `rows` pegs, and goes right at each with chance p. What is the chance that it
// lands in a given bin, counted from 0 on the left?
#pragma once

#include <probdp/probdp.hpp>

namespace probdp::problems {

struct Galton {
  using State = int;  // how often the ball has gone right
  int rows;
  Rational p;
  int bin;

  State start() const { return 0; }
  int steps() const { return rows; }
  Box<State> space() const { return {0, rows}; }
  auto moves() const { return std::vector<Move<State>>{{1, p}, {0, 1 - p}}; }
  bool absorbing(State /*rights*/) const { return false; }
  bool payoff(State rights) const { return rights == bin; }
};

}  // namespace probdp::problems
