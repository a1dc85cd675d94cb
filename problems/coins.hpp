// Coin i shows heads with chance p[i]. Each is tossed once. What is the chance of exactly `target`
// heads?
#pragma once

#include <probdp/probdp.hpp>
#include <vector>

namespace probdp::problems {

struct Coins {
  using State = int;  // heads so far; the step says which coin is next
  std::vector<Rational> p;
  int target;

  State start() const { return 0; }
  int steps() const { return static_cast<int>(p.size()); }
  Box<State> space() const { return {0, steps()}; }
  void transitions(State heads, std::int64_t coin, auto& next) const {
    if (coin < steps()) next(heads + 1, p[static_cast<std::size_t>(coin)]);
    next.otherwise(heads);
  }
  bool absorbing(State /*heads*/) const { return false; }
  bool payoff(State heads) const { return heads == target; }
};

}  // namespace probdp::problems
