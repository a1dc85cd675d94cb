// A model with one mistake for each value of MISTAKE, and with none for 0. Each must give exactly
// one compile error, holding the words after "says:". mistakes.cmake reads those from this file.
#include <probdp/probdp.hpp>

#ifndef MISTAKE
#define MISTAKE 0
#endif

using probdp::Ratio;

struct Subject {
#if MISTAKE == 16  // 16 says: needs std::hash
  struct State {
    int bits : 4;
    bool operator==(const State&) const = default;
  };
#elif MISTAKE != 1  // 1 says: using State
  using State = int;
#endif
  int n = 3;

#if MISTAKE != 2  // 2 says: State start() const
  int start() const { return n; }
#endif
#if MISTAKE != 3  // 3 says: bool absorbing(State) const
  bool absorbing(int s) const { return s != n; }
#endif

#if MISTAKE == 4  // 4 says: void transitions(State, auto& next) const
  void transitions(int s, auto& next) { next(s + 1); }
#elif MISTAKE == 5  // 5 says: Write Ratio{1, 6}
  void transitions(int s, auto& next) const { next(s + 1, 1 / 6), next(s + 2, 5 / 6); }
#elif MISTAKE == 6  // 6 says: Ratio::parse
  void transitions(int s, auto& next) const { next(s + 1, Ratio{0.5}); }
#elif MISTAKE == 7  // 7 says: Write Ratio{1, 6}
  std::vector<probdp::Move<int>> moves() const { return {{1, 1 / 2}, {2, 1 / 2}}; }
#elif MISTAKE == 8  // 8 says: reward(State) or reward(State, Action)
  using Action = bool;
  void actions(int, auto& offer) const { offer(true); }
  probdp::Objective objective(int) const { return probdp::Objective::maximize; }
  void transitions(int s, Action, auto& next) const { next(s + 1); }
  int reward(int) const { return 1; }
  int reward(int, Action) const { return 1; }
#else
  void transitions(int s, auto& next) const { next(s + n); }
#endif

#if MISTAKE == 9  // 9 says: auto payoff(State) const
  int payoff(int s) { return s; }
#elif MISTAKE == 10  // 10 says: int steps() const
  int steps = 5;
#elif MISTAKE == 11  // 11 says: all three
  using Action = int;
#elif MISTAKE == 12  // 12 says: auto reward(State) const
  int reward(int, int) const { return 1; }
#elif MISTAKE == 13  // 13 says: Box<State> space() const
  std::pair<int, int> space() const { return {0, 1}; }
#elif MISTAKE == 14  // 14 says: not both
  void starts(auto& next) const { next(0); }
#elif MISTAKE == 15  // 15 says: bounds(State) const
 private:
  std::optional<probdp::Bounds> bounds(int) const { return {}; }
#endif
};

int main() try {
  return probdp::push(Subject{}, {.steps = 1}).chance(6) == 1 ? 0 : 1;
} catch (...) {
  return 2;
}
