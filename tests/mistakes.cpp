// A model with one mistake for each value of MISTAKE, and with none for 0. Each must give exactly
// one compile error, holding the words after "says:". mistakes.cmake reads those from this file.
#include <probdp/judge.hpp>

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
#elif MISTAKE == 17  // 17 says: needs std::hash
  struct State {
    char tag;
    int counts[3];
    bool operator==(const State&) const = default;
  };
#elif MISTAKE == 18  // 18 says: needs std::hash
  struct State {
    union {
      int whole;
      float real;
    };
    bool operator==(const State&) const;
  };
#elif MISTAKE == 19  // 19 says: operator==
  struct Card {
    int rank;
  };
  using State = std::vector<Card>;
#elif MISTAKE != 1   // 1 says: using State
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
#elif MISTAKE == 5   // 5 says: Write Ratio{1, 6}
  void transitions(int s, auto& next) const { next(s + 1, 1 / 6), next(s + 2, 5 / 6); }
#elif MISTAKE == 6   // 6 says: Ratio::parse
  void transitions(int s, auto& next) const { next(s + 1, Ratio{0.5}); }
#elif MISTAKE == 7   // 7 says: Write Ratio{1, 6}
  std::vector<probdp::Move<int>> moves() const { return {{1, 1 / 2}, {2, 1 / 2}}; }
#elif MISTAKE == 8   // 8 says: reward(State) or reward(State, Action)
  using Action = bool;
  void actions(int, auto& offer) const { offer(true); }
  probdp::Objective objective(int) const { return probdp::Objective::maximize; }
  void transitions(int s, Action, auto& next) const { next(s + 1); }
  int reward(int) const { return 1; }
  int reward(int, Action) const { return 1; }
#elif MISTAKE == 20  // 20 says: a table of outcomes
  void transitions(int s, auto& next) const {
    next.draw(6, [&](int roll) { return s + roll; });
  }
#elif MISTAKE == 21  // 21 says: a table of outcomes
  void transitions(int, auto& next) const { next.draw(probdp::dice(2, 6)); }
#elif MISTAKE == 22  // 22 says: a function from the outcome
  void transitions(int s, auto& next) const {
    next.draw(probdp::dice(2, 6), [&](int roll) { next(s + roll); });
  }
#elif MISTAKE == 23  // 23 says: the first argument must be a State
  void transitions(int s, auto& next) const { next(Ratio{1, 1}, s); }
#elif MISTAKE == 24  // 24 says: give binomial its chance
  void transitions(int, auto& next) const { next.draw(probdp::binomial(3, 0.5F), std::negate()); }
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

struct Contest {
#if MISTAKE == 28  // 28 says: Test generate(std::mt19937_64& random, int size) const
  int generate(std::mt19937& random, int size) const;
#else
  int generate(std::mt19937_64& random, int size) const;
#endif
#if MISTAKE != 29  // 29 says: void write(std::ostream& input, const Test&) const
  void write(std::ostream& input, int test) const;
#endif
  std::vector<Subject> answer(int test) const;  // 30 says: a result such as pull(model)
};

int main() try {
#if MISTAKE == 25  // 25 says: Ask for double
  probdp::pull<float>(Subject{}).value();
#elif MISTAKE == 26  // 26 says: Ask for double
  probdp::stopping_time<Ratio>(Subject{}).chance(1);
#elif MISTAKE == 27  // 27 says: Ask for double
  probdp::expected_visits<int>(Subject{}).at(1);
#elif MISTAKE == 31  // 31 says: given needs a function
  probdp::pull(probdp::given(Subject{}, 6)).value();
#elif MISTAKE == 32  // 32 says: a factor from 0 to 1
  probdp::pull(probdp::with_discount(Subject{}, "3%")).value();
#elif MISTAKE == 33  // 33 says: map needs a function
  probdp::dice(1, 6).map([](int roll) { return roll / 2.0; });
#elif MISTAKE == 34  // 34 says: cannot be made from floating point
  probdp::Proven<probdp::Rational>(0.1).value();
#elif MISTAKE >= 28
  probdp::run_judge(Contest{}, 0, nullptr);
#endif
  return probdp::push(Subject{}, {.steps = 1}).chance(6) == 1 ? 0 : 1;
} catch (...) {
  return 2;
}
