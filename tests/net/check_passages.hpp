// The passage times between all the states of a chain, each against a solve of its own.
#pragma once

#include "check_flow.hpp"

namespace net {

/// The expected steps from each state until a run is in `target`, after one step at least.
inline List<Worth> steps_to(const Process& chain, int target) {
  Process waiting = chain;
  waiting.discount = 1;
  for (int s = 0; s < chain.size(); ++s) {
    if (chain.absorbing(s)) waiting.choices[0][s].push_back({.outcomes = {{s, 1, 0}}, .signs = {}});
  }
  waiting = waiting.counting_steps();
  const Choice first_step = waiting.at(target)[0];
  waiting.choices[0][target].clear();
  List<Worth> steps = ChainOracle(waiting).values(1);
  steps[target] = worth_of(first_step, steps);
  return steps;
}

inline Reading reading_of(const detail::Answer& answer, const detail::Problem& problem) {
  Reading reading{.infinite = detail::infinite_sign(answer)};
  if (const auto* estimate = std::get_if<detail::Estimate>(&answer))
    return {.value = estimate->value, .lower = estimate->lower, .upper = estimate->upper};
  if (const auto* exact = std::get_if<Rational>(&answer)) reading.value = *exact;
  if (const auto* residue = std::get_if<detail::Residue>(&answer))
    reading.value = Residue{residue->value, problem.arithmetic.prime};
  return reading;
}

inline void check_passage_times(Judge& judge, Random& random, const Case& subject) {
  const detail::Arithmetic arithmetic =
      in_type(judge.type, []<class T>(const T& /*zero*/) { return detail::arithmetic_of<T>(); });
  detail::Problem problem = subject.subject->for_command()(
      detail::pose(nullptr, subject.options, detail::Engine::push, arithmetic));
  if (problem.source->shape().timed || problem.source->has_event()) return;
  problem.goal = detail::Goal::passage_times;
  problem.whole_table = true;
  const auto solution = judge.ask("passage times", {}, {}, [&] { return detail::solve(problem); });
  if (!solution) return;

  const std::vector<detail::Node> nodes = solution->columns[0]->states();
  const auto number = [&](detail::Node node) {
    return subject.subject->number_at(*problem.source, node);
  };
  judge.require(std::ssize(nodes) == std::ranges::count(subject.process().reachable(), true),
                "other states are listed than can be reached");
  const auto place =
      static_cast<std::size_t>(random.between(0, static_cast<int>(nodes.size()) - 1));
  const List<Worth> truth = steps_to(subject.process(), number(nodes[place]));
  for (const detail::Node from : nodes) {
    judge.look_at("from", number(from));
    Reading found = reading_of(solution->columns[place]->at(from), problem);
    found.tight = !subject.is_blurred();
    judge.check(found, truth[number(from)]);
  }
}

}  // namespace net
