// The examples of docs/questions.md, docs/dice.md and docs/proven.md. The argument picks one.
#include <iostream>
#include <probdp/probdp.hpp>

#include "reroll.hpp"

using namespace probdp;

namespace {

// [given]
struct UntilSix {  // The state is the last roll. An odd one stops the run too.
  using State = int;
  State start() const { return 0; }
  bool absorbing(State last) const { return last == 6 || last % 2 == 1; }
  void transitions(State /*last*/, auto& next) const { next.uniform(1, 6); }
};

void all_were_even() {
  const auto even = given(UntilSix{}, [](int last) { return last == 6; });
  std::cout << pull<Rational>(expected_steps(even)) << '\n';
  std::cout << stopping_time<Rational>(even).chance(1) << '\n';
}
// [given]

// [discount]
struct Machine {  // It earns 100 a year, and breaks down for good with chance 1/5.
  using State = bool;
  State start() const { return false; }
  bool absorbing(State broken) const { return broken; }
  void transitions(State /*broken*/, auto& next) const {
    next(true, Ratio{1, 5});
    next.otherwise(false);
  }
  int reward(State /*broken*/) const { return 100; }
};

void present_value() { std::cout << pull(with_discount(Machine{}, Ratio{100, 103})) << '\n'; }
// [discount]

void cost_of_mistake() {
  // [mistake]
  const auto best = pull<Rational>(problems::Reroll{.rolls = 3, .faces = 6});
  const Point<2> four{0, 4};
  std::cout << best.entry(four) - best.action_value(four, problems::Reroll::Action::keep) << '\n';
  // [mistake]
}

// [fight]
struct Fight {  // With advantage, a d20 hits from 10 up, and a 20 doubles the dice.
  using State = int;
  Outcomes damage = keep_highest(2, 20, 1).map([](int roll) -> Outcomes {
    if (roll == 20) return dice(2, 8) + 3;
    return roll >= 10 ? dice(1, 8) + 3 : 0;
  });
  State start() const { return 40; }
  bool absorbing(State hit_points) const { return hit_points <= 0; }
  void transitions(State hit_points, auto& next) const {
    next.draw(damage, [&](int dealt) { return hit_points - dealt; });
  }
};

void rounds() { std::cout << pull(expected_steps(Fight{})) << '\n'; }
// [fight]

// [nested]
struct Race {  // The first to `target` with a lead of 2 wins.
  using State = Point<2>;
  int target;
  Proven<> wins_round;
  State start() const { return {0, 0}; }
  bool absorbing(State s) const {
    return std::max(s[0], s[1]) >= target && std::abs(s[0] - s[1]) >= 2;
  }
  bool payoff(State s) const { return s[0] > s[1]; }
  void transitions(State s, auto& next) const {
    if (s[0] == target && s[1] == target) return next({target - 1, target - 1});
    next({s[0] + 1, s[1]}, wins_round);
    next.otherwise({s[0], s[1] + 1});
  }
};

void tennis() {
  const auto game = pull(Race{4, Ratio{11, 20}});
  const auto set = pull(Race{6, game});
  std::cout << set * set * (3 - 2 * set) << '\n';  // the best of three
}
// [nested]

// [recurrence]
template <class T>
Proven<T> quicksort_comparisons(int n) {
  Proven<T> cost = 0;
  Proven<T> smaller = 0;  // the costs of all smaller sizes together
  for (int size = 1; size <= n; ++size) {
    smaller += cost;
    cost = size - 1 + 2 * smaller / size;
  }
  return cost;
}

void quicksort() {
  std::cout << quicksort_comparisons<double>(10) << '\n';
  std::cout << quicksort_comparisons<Rational>(10) << '\n';
  std::cout << quicksort_comparisons<Modular<998244353>>(10) << '\n';
}
// [recurrence]

}  // namespace

int main(int argc, char** argv) try {
  const std::map<std::string, void (*)()> parts{
      {"given", all_were_even}, {"discount", present_value}, {"mistake", cost_of_mistake},
      {"fight", rounds},        {"nested", tennis},          {"recurrence", quicksort}};
  parts.at(argc == 2 ? argv[1] : "")();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
