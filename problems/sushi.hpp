// Dishes hold 1, 2 or 3 pieces. Each step picks one of all the dishes, and eats a piece if any is
// left. How many steps does it take, on average, to eat everything?
#pragma once

#include <probdp/probdp.hpp>

namespace probdp::problems {

struct Sushi {
  using State = Point<3>;  // how many dishes hold 3, 2 and 1: which ones does not matter
  int ones, twos, threes;

  int dishes() const { return ones + twos + threes; }
  State start() const { return {threes, twos, ones}; }
  Box<State> space() const { return {{0, 0, 0}, {threes, threes + twos, dishes()}}; }
  void transitions(State left, auto& next) const {
    const auto [three, two, one] = left;
    next({three - 1, two + 1, one}, Ratio{three, dishes()});
    next({three, two - 1, one + 1}, Ratio{two, dishes()});
    next({three, two, one - 1}, Ratio{one, dishes()});
    next.otherwise(left);
  }
  bool absorbing(State left) const { return left == State{0, 0, 0}; }
  int reward(State /*left*/) const { return 1; }
};

}  // namespace probdp::problems
