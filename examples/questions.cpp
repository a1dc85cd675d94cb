// The examples of docs/engines.md, questions.md, numbers.md, dice.md and proven.md. The argument
// picks one.
#include <probdp/probdp.hpp>

#include "ladders.hpp"
#include "parts.hpp"
#include "reroll.hpp"
#include "ruin.hpp"

using namespace probdp;

namespace {

void engines() {
  // [engines]
  const problems::Ruin gambler{.stake = 1, .goal = 4, .p = Ratio{1, 2}};
  const auto backward = pull<Rational>(gambler);
  std::cout << "wins " << backward << ", and with 3 coins " << backward.at(3) << '\n';
  const auto forward = push<Rational>(gambler, {.steps = 3});
  std::cout << "after 3 bets, broke " << forward.chance(0) << ", still playing "
            << forward.unfinished() << '\n';
  // [engines]
}

void replay() {
  // [replay]
  const problems::Reroll game{.rolls = 3, .faces = 6};
  const auto best = pull<Rational>(game, {.keep_steps = true});
  const auto played =
      with_policy(game, [&](auto die, std::int64_t step) { return best.action(die, step); });
  std::cout << "mean " << best << ", variance " << variance<Rational>(played) << '\n';
  // [replay]
}

void numbers() {
  // [numbers]
  const problems::Ruin gambler{.stake = 1, .goal = 4, .p = Ratio{2, 3}};
  std::cout << pull(gambler) << '\n';
  std::cout << pull<BigFloat<40>>(gambler, {.tolerance = 1e-30}).value().str(30) << '\n';
  std::cout << pull<Rational>(gambler) << '\n';
  std::cout << pull<Modular<998244353>>(gambler) << '\n';
  // [numbers]
}

void spread() {
  // [spread]
  const problems::Ladders game;
  std::cout << "mean " << pull(game).value() << ", variance " << variance(game).value() << '\n';
  const auto turns = stopping_time(game);
  std::cout << "100 or more: " << turns.at_least(100).value() << '\n';
  std::cout << "half end within " << *turns.quantile(0.5) << '\n';
  // [spread]
}

// [weather]
struct Weather {  // Rain follows a dry day with chance 1/10, and a wet one with chance 1/2.
  using State = bool;
  State start() const { return false; }
  void transitions(State wet, auto& next) const {
    next(true, wet ? Ratio{1, 2} : Ratio{1, 10});
    next.otherwise(false);
  }
  bool absorbing(State /*wet*/) const { return false; }
};

void wet_days() { std::cout << stationary<Rational>(Weather{}).at(true) << '\n'; }
// [weather]

// [endless]
struct Debt {  // Each day 1 is paid off with chance 3/4, or else 1 is added. Is it ever repaid?
  using State = int;
  State start() const { return 5; }
  void transitions(State owed, auto& next) const {
    next(owed - 1, Ratio{3, 4});
    next.otherwise(owed + 1);
  }
  bool absorbing(State owed) const { return owed == 0; }
  bool payoff(State /*owed*/) const { return true; }
};

void repaid() {
  std::cout << pull(Debt{}, {.negligible = 1e-12, .value_range = Bounds{0, 1}}) << '\n';
}
// [endless]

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

void read_dice() {
  // [read]
  std::cout << (dice(9, 4) - dice(6, 6)).at_least(1) << '\n';  // do nine d4 beat six d6?
  std::cout << keep_highest(4, 6, 3).mean() << '\n';
  // [read]
}

void combine() {
  // [combine]
  const auto first = pull(problems::Ruin{.stake = 1, .goal = 4, .p = Ratio{1, 2}});
  const auto second = pull(problems::Ruin{.stake = 2, .goal = 3, .p = Ratio{1, 2}});
  const Proven<> either = 1 - (1 - first) * (1 - second);
  std::cout << either << '\n';
  // [combine]
}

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

int main(int argc, char** argv) {
  return run_part({{"engines", engines},
                   {"replay", replay},
                   {"numbers", numbers},
                   {"spread", spread},
                   {"weather", wet_days},
                   {"endless", repaid},
                   {"fight", rounds},
                   {"read", read_dice},
                   {"combine", combine},
                   {"recurrence", quicksort}},
                  argc, argv);
}
