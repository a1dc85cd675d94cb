// A coin shows heads with chance p. What is the chance of n heads in a row within k tosses?
#pragma once

#include <cstdint>
#include <probdp/probdp.hpp>

namespace probdp::problems {

struct Streak {
  using State = int;  // heads since the last tail
  int n;
  std::int64_t k;
  Rational p;

  State start() const { return 0; }
  std::int64_t steps() const { return k; }
  Box<State> space() const { return {0, n}; }
  void transitions(State heads, auto& next) const {
    next(heads + 1, p);
    next.otherwise(0);
  }
  bool absorbing(State heads) const { return heads == n; }
  bool payoff(State heads) const { return heads == n; }
};

}  // namespace probdp::problems
