// From 0, draw a number from 1 to w uniformly and add it, for as long as the total is under k.
// What is the chance that the final total is at most n?
#pragma once

#include <probdp/probdp.hpp>

namespace probdp::problems {

struct New21 {
  using State = int;
  int n, k, w;

  State start() const { return 0; }
  Box<State> space() const { return {0, k - 1 + w}; }
  void transitions(State total, auto& next) const { next.uniform(total + 1, total + w); }
  bool absorbing(State total) const { return total >= k; }
  bool payoff(State total) const { return total <= n; }
};

}  // namespace probdp::problems
