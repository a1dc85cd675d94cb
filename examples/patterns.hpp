// The models of docs/patterns that are not in the catalog.
#pragma once

#include <probdp/probdp.hpp>

namespace probdp::patterns {

// [given]
struct UntilSixes {
  using State = int;  // the sixes so far, or `odd`
  static constexpr State odd = -1;
  int sixes;

  State start() const { return 0; }
  void transitions(State seen, auto& next) const {
    next(seen + 1, Ratio{1, 6});
    next(odd, Ratio{3, 6});  // the run must stop here, for `given` to see it
    next.otherwise(seen);
  }
  bool absorbing(State seen) const { return seen == sixes || seen == odd; }
};

inline auto all_even(int sixes) {
  return given(UntilSixes{sixes}, [](int end) { return end != UntilSixes::odd; });
}
// [given]

// [discount]
struct Machine {
  using State = int;  // the grade of wear
  enum class Action : std::uint8_t { run, repair };
  std::vector<int> earnings;  // in a year, at each grade
  int price;

  State worst() const { return static_cast<int>(earnings.size()) - 1; }
  State start() const { return 0; }
  void actions(State /*wear*/, auto& offer) const {
    offer(Action::run);
    offer(Action::repair);
  }
  Objective objective(State /*wear*/) const { return Objective::maximize; }
  void transitions(State wear, Action action, auto& next) const {
    if (action == Action::repair) return next(0);
    next(std::min(wear + 1, worst()), Ratio{1, 5});
    next.otherwise(wear);
  }
  bool absorbing(State /*wear*/) const { return false; }
  int reward(State wear, Action action) const {
    return action == Action::run ? earnings[wear] : -price;
  }
};
// [discount]

// [race]
struct Race {  // The first to `target` with a lead of 2 wins.
  using State = Point<2>;
  int target;
  Proven<> wins_round;  // a number with bounds, such as the result of another solve

  State start() const { return {0, 0}; }
  void transitions(State s, auto& next) const {
    if (s[0] == target && s[1] == target) return next({target - 1, target - 1});  // deuce again
    next({s[0] + 1, s[1]}, wins_round);
    next.otherwise({s[0], s[1] + 1});
  }
  bool absorbing(State s) const {
    return std::max(s[0], s[1]) >= target && std::abs(s[0] - s[1]) >= 2;
  }
  bool payoff(State s) const { return s[0] > s[1]; }
};
// [race]

// [apart]
struct Climb {  // One player rolls a die until the total reaches the goal.
  using State = int;
  int goal;
  State start() const { return 0; }
  void transitions(State total, auto& next) const { next.uniform(total + 1, total + 6); }
  bool absorbing(State total) const { return total >= goal; }
};

inline Proven<> first_player_wins(int goal) {
  const auto turns = stopping_time(Climb{goal});
  Proven<> wins = 0;
  for (int t = 1; t <= goal; ++t) wins += turns.chance(t) * turns.at_least(t);
  return wins;
}
// [apart]

// [long-run]
struct Ring {
  using State = int;
  int squares, jail;

  State start() const { return 0; }
  void transitions(State from, auto& next) const {
    next.draw(dice(1, 6), [&](int roll) {
      const int to = (from + roll) % squares;
      return to == squares - 1 ? jail : to;
    });
  }
  bool absorbing(State /*square*/) const { return false; }
};
// [long-run]

// [moments]
struct Streaks {
  using State = int;  // the length of the streak so far
  std::vector<double> p;

  State start() const { return 0; }
  int steps() const { return static_cast<int>(p.size()); }
  void transitions(State x, std::int64_t shot, auto& next) const {
    next(x + 1, p[shot], (x + 1) * (x + 1) * (x + 1) - x * x * x);
    next.otherwise(0);
  }
  bool absorbing(State /*x*/) const { return false; }
};
// [moments]

}  // namespace probdp::patterns
