// Each draw is one of n kinds, equally likely. How many draws does it take, on average, to see all?
#pragma once

#include <probdp/probdp.hpp>

namespace probdp::problems {

struct Coupon {
  using State = int;  // kinds seen
  int n;

  State start() const { return 0; }
  Box<State> space() const { return {0, n}; }
  void transitions(State seen, auto& next) const {
    next(seen + 1, Ratio{n - seen, n});
    next.otherwise(seen);
  }
  bool absorbing(State seen) const { return seen == n; }
  int reward(State /*seen*/) const { return 1; }
};

}  // namespace probdp::problems
