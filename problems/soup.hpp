// Soups A and B hold n ml each. Each turn serves (100, 0), (75, 25), (50, 50) or (25, 75) ml,
// equally likely, or what is left. What is P(A empties first) + P(both empty at once) / 2?
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <probdp/probdp.hpp>

namespace probdp::problems {

struct Soup {
  struct State {  // what is left, in units of 25 ml
    std::int64_t a, b;
    bool operator==(const State&) const = default;
  };
  std::int64_t n;

  State start() const { return {(n + 24) / 25, (n + 24) / 25}; }
  Box<State> space() const { return {{0, 0}, start()}; }
  void transitions(State left, auto& next) const {
    for (int from_a = 1; from_a <= 4; ++from_a) {
      next({std::max<std::int64_t>(left.a - from_a, 0),
            std::max<std::int64_t>(left.b - (4 - from_a), 0)},
           Ratio{1, 4});
    }
  }
  bool absorbing(State left) const { return left.a == 0 || left.b == 0; }
  Ratio payoff(State left) const { return left.a > 0 ? Ratio{0} : Ratio{1, left.b > 0 ? 1 : 2}; }

  // Let the soups run negative, and M = (6/5)^a (5/4)^-b. A turn multiplies M by 0.98 on average,
  // so M is a supermartingale. A run that pays less than 1 ends with b <= 0 and a >= -3, where M >=
  // (6/5)^-3. By Markov's inequality it has a chance of at most (6/5)^(a+3) (5/4)^-b, which is at
  // most 2^-(0.32 b - 0.27 (a + 3)). The engine stops wherever that meets its tolerance.
  std::optional<Bounds> bounds(State left) const {
    const auto bits = (32 * left.b - 27 * (left.a + 3)) / 100;
    if (bits < 1) return std::nullopt;
    const auto kept = std::min<std::int64_t>(bits, 1 << 20);  // far beyond any precision asked
    const Rational miss(1, numerator(Rational(1)) << kept);
    return Bounds{1 - miss, 1};
  }
};

}  // namespace probdp::problems
