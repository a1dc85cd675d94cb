// A try at level i succeeds with chance p[i]. A failure sends the player back to level 0. How many
// tries does it take, on average, to pass the last level?
#pragma once

#include <probdp/probdp.hpp>
#include <vector>

namespace probdp::problems {

struct Levels {
  using State = int;  // levels passed since the last failure
  std::vector<Rational> p;

  State last() const { return static_cast<int>(p.size()); }
  State start() const { return 0; }
  Box<State> space() const { return {0, last()}; }
  void transitions(State passed, auto& next) const {
    next(passed + 1, p.at(static_cast<std::size_t>(passed)));
    next.otherwise(0);
  }
  bool absorbing(State passed) const { return passed == last(); }
  int reward(State /*passed*/) const { return 1; }
};

}  // namespace probdp::problems
