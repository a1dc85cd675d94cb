// A process given an event, as a process of its own that the other oracles can solve.
#pragma once

#include "value_oracle.hpp"

namespace net {

/// By Bayes' rule, a step is as likely as it was, times the chance of the event from where it
/// leads. Under a step limit each step is a phase. Nothing if the event is impossible.
inline std::optional<Process> conditioned(const Process& chain, const List<bool>& event,
                                          std::optional<int> steps) {
  Process indicator = chain.changed([](Choice& choice) {
    choice.signs = {};
    for (Outcome& outcome : choice.outcomes) outcome.reward = 0;
  });
  indicator.discount = 1;
  for (int s = 0; s < chain.size(); ++s) indicator.payoffs[s] = event[s] ? 1 : 0;
  const ValueOracle chances(indicator, steps, false);
  if (chances.value().finite == 0) return std::nullopt;

  const auto weigh = [&](Choice& choice, int arrival) {
    const List<Worth>& later = chances.values(steps ? std::min(arrival, *steps) : 0);
    Rational sum;
    for (const Outcome& outcome : choice.outcomes) sum += outcome.chance * later[outcome.to].finite;
    if (sum == 0) return;  // no run that counts comes here
    for (Outcome& outcome : choice.outcomes) outcome.chance *= later[outcome.to].finite / sum;
    std::erase_if(choice.outcomes, [](const Outcome& outcome) { return outcome.chance == 0; });
  };
  const int phases = std::max(steps.value_or(1), 1);
  Process given = chain.following([](int /*state*/, int /*step*/) { return 0; }, phases);
  weigh(given.starts, 0);
  for (int step = 0; step < phases; ++step) {
    for (List<Choice>& actions : given.choices[step]) {
      for (Choice& choice : actions) weigh(choice, step + 1);
    }
  }
  std::erase_if(given.also_solved, [&](int s) { return chances.values()[s].finite == 0; });
  return given;
}

}  // namespace net
