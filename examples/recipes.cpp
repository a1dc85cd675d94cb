// The C++ of docs/recipes.md. The argument picks one recipe.
#include <probdp/probdp.hpp>

#include "parts.hpp"

// [model]
using namespace probdp;

struct Gambler {
  using State = int;
  int coins, goal;
  Ratio win;
  State start() const { return coins; }
  Box<State> space() const { return {0, goal}; }
  void transitions(State held, auto& next) const {
    next(held + 1, win);
    next.otherwise(held - 1);
  }
  bool absorbing(State held) const { return held == 0 || held == goal; }
  bool payoff(State held) const { return held == goal; }
};
// [model]

// [bettor]
struct Bettor : Gambler {  // The same player, who may stake several coins at once.
  using Action = int;
  void actions(State held, auto& offer) const {
    for (int stake = 1; stake <= std::min(held, goal - held); ++stake) offer(stake);
  }
  Objective objective(State /*held*/) const { return Objective::maximize; }
  void transitions(State held, Action stake, auto& next) const {
    next(held + stake, win);
    next.otherwise(held - stake);
  }
};
// [bettor]

namespace {

void whole_table() {
  // [table]
  const auto result = pull<Rational>(Gambler{0, 4, Ratio{2, 3}}, {.every_state = true});
  for (const auto& [coins, chance] : result.values()) std::cout << coins << ": " << chance << '\n';
  // [table]
}

void sweep() {
  // [sweep]
  std::map<int, double> curve;
  for (int percent = 40; percent <= 60; percent += 5)
    curve[percent] = pull(Gambler{3, 10, Ratio{percent, 100}}).value();
  for (const auto& [percent, chance] : curve) std::cout << percent << "%: " << chance << '\n';
  // [sweep]
}

void fair_point() {
  // [fair]
  Ratio low{0};
  Ratio high{1};
  for (int halvings = 0; halvings < 30; ++halvings) {
    const Ratio win = (low + high) / 2;
    (pull(Gambler{3, 10, win}).value() < 0.5 ? low : high) = win;
  }
  std::cout << static_cast<double>(low) << '\n';
  // [fair]
}

void time_course() {
  // [course]
  const auto course = push<Rational>(Gambler{2, 4, Ratio{1, 2}}, {.steps = 6, .keep_steps = true});
  for (int step = 0; step <= 6; step += 2)
    std::cout << "won by bet " << step << ": " << course.chance(4, step) << '\n';
  // [course]
}

void several_outcomes() {
  // [outcomes]
  const auto ending = [](int held) -> std::string {
    if (held == 0) return "broke";
    return held == 4 ? "won" : "still playing";
  };
  const auto ends = distribution_of<Rational>(Gambler{1, 4, Ratio{1, 2}}, ending, {.steps = 3});
  for (const auto& [name, chance] : ends) std::cout << name << ": " << chance << '\n';
  // [outcomes]
}

void cost_of_mistake() {
  // [mistake]
  const auto best = pull<Rational>(Bettor{{2, 4, Ratio{2, 5}}});
  std::cout << "stake " << best.action(2) << " to win " << best.at(2) << '\n';
  std::cout << "staking 1 loses " << best.entry(2) - best.action_value(2, 1) << '\n';
  // [mistake]
}

void chain_from_log() {
  // [log]
  const auto chain =
      load_chain("examples/data/visits.txt", {.target = {"paid"}, .sequences = true});
  const auto paying = pull<Rational>(chain);
  std::cout << paying << " from home, " << paying.at(chain.state("basket")) << " from basket\n";
  // [log]
}

}  // namespace

int main(int argc, char** argv) {
  return run_part({{"table", whole_table},
                   {"sweep", sweep},
                   {"fair", fair_point},
                   {"course", time_course},
                   {"outcomes", several_outcomes},
                   {"mistake", cost_of_mistake},
                   {"log", chain_from_log}},
                  argc, argv);
}
