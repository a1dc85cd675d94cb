// The time course that --steps adds to the table of a push.
#pragma once

#include <set>

#include "probdp/command/reply.hpp"
#include "probdp/solve/explorer.hpp"

namespace probdp::detail {

/// Whether it is asked for and small enough to be read. If it is too large, a note says so.
inline bool shows_course(const Problem& problem, const Settings& settings,
                         std::vector<std::string>& notes) {
  constexpr std::uint32_t most_states = 64;
  constexpr std::int64_t most_steps = 10'000;
  const std::optional<std::int64_t> steps = problem.options.steps;
  const bool is_of_chances = settings.twin == Twin::absent && !settings.stationary;
  if (!steps || !settings.wants_table() || problem.engine != Engine::push || !is_of_chances)
    return false;
  const auto has_few_states = [&] {
    View view(*problem.source, {.question = Question::nothing});
    Explorer explorer(view, steps, problem.options);
    explorer.start();
    std::set<Node> states;
    for (std::uint32_t i = 0; i < explorer.size() && states.size() <= most_states; ++i) {
      states.insert(explorer[i].state);
      if (!explorer.stops(i)) explorer.expand(i);
    }
    return states.size() <= most_states;
  };
  if (*steps <= most_steps && has_few_states()) return true;
  notes.push_back("only the last step is shown, as a time course has at most " +
                  std::to_string(most_states) + " states and " + std::to_string(most_steps) +
                  " steps");
  return false;
}

/// It has the states that a run can be in at some step.
inline void add_course(Reply& reply, const Problem& problem, const Shared<Solution>& solution) {
  std::set<Node> met;
  for (const auto& column : solution->columns) {
    for (const Node state : column->states()) {
      met.insert(state);
      column->at(state);  // It may have no residue, which must be said before any is printed.
    }
  }
  std::vector<Node> states(met.begin(), met.end());
  std::ranges::sort(states, {}, [&](Node s) { return std::pair(problem.source->position(s), s); });
  Course& course = reply.course.emplace();
  for (const Node state : states) course.states.push_back(problem.source->name(state));
  course.steps = static_cast<std::size_t>(solution->steps.value_or(0));
  course.chance = [=, kind = problem.arithmetic.kind](std::size_t step, std::size_t state) {
    const std::size_t column = course_column(*solution, static_cast<std::int64_t>(step));
    const bool is_there = solution->columns[column]->has(states[state]);
    return entry_at(*solution, column, is_there ? states[state] : no_node, kind);
  };
}

}  // namespace probdp::detail
