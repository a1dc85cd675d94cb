// A pack holds card i with chance p[i], and never more than one card. How many packs does it take,
// on average, to own every card?
#pragma once

#include <probdp/probdp.hpp>
#include <vector>

namespace probdp::problems {

struct Cards {
  using State = int;  // bit i is set once card i is owned
  std::vector<Rational> p;

  State all() const { return (1 << p.size()) - 1; }
  State start() const { return 0; }
  Box<State> space() const { return {0, all()}; }
  void transitions(State owned, auto& next) const {
    for (std::size_t i = 0; i < p.size(); ++i) next(owned | 1 << i, p[i]);
    next.otherwise(owned);
  }
  bool absorbing(State owned) const { return owned == all(); }
  int reward(State /*owned*/) const { return 1; }
};

}  // namespace probdp::problems
