// A gambler bets 1 at a time and wins each bet with chance p, until the money is 0 or the goal.
// What is the chance of the goal?
#pragma once

#include <probdp/probdp.hpp>

namespace probdp::problems {

struct Ruin {
  using State = int;
  int stake, goal;
  Rational p;

  State start() const { return stake; }
  Box<State> space() const { return {0, goal}; }
  void transitions(State money, auto& next) const {
    next(money + 1, p);
    next.otherwise(money - 1);
  }
  bool absorbing(State money) const { return money == 0 || money == goal; }
  bool payoff(State money) const { return money == goal; }
};

}  // namespace probdp::problems
