#pragma once

#include "probdp/engine/solved.hpp"
#include "probdp/io/decimal.hpp"
#include "probdp/number/build.hpp"
#include "probdp/number/wording.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE void reject_unknown(const Solution& solution, const std::string& whose,
                                         const Answer& entry) {
  const auto [value, lower, upper] = answer_text(entry, 3, true);
  const bool truncated = solution.has_frontier || solution.accuracy.missing > most_flushed();
  const std::string remedy =
      truncated ? "lower " + option_name("negligible") + ", raise " + option_name("max_states") +
                      " or give " + option_name("value_range")
                : worded("solve in a wider type, such as long double", "give --digits 20");
  throw Error("the number of " + whose + " is only known to lie from " + lower + " to " + upper +
              (truncated ? ", as truncation leaves it open" : "") +
              worded(". Take it with its bounds from entry(state), or ", "; ") + remedy);
}

inline void require_step(const Solution& solution, std::int64_t step) {
  if (!solution.steps) throw Error("there is no step limit, so leave out the step");
  if (step < 0 || step > *solution.steps) {
    throw Error("step " + std::to_string(step) + " is not between 0 and the step limit");
  }
}

PROBDP_COMPILED_ONCE std::size_t course_column(const Solution& solution, std::int64_t step) {
  require_step(solution, step);
  if (step == solution.steps) return 0;
  if (!solution.has_course) throw Error("only the last step was kept; set Options::keep_steps");
  return std::min(static_cast<std::size_t>(step) + 1, solution.columns.size() - 1);
}

PROBDP_COMPILED_ONCE RowSpan action_places(const Solution& solution, std::size_t column,
                                           Node state) {
  if (column < solution.action_values.size())
    return solution.action_values[column].places.get(state);
  throw Error("this was solved before main began, and kept no values of actions; solve it later");
}

PROBDP_COMPILED_ONCE Answer action_entry(const Solution& solution, std::size_t column, Node place) {
  const Column& values = *solution.action_values[column].values;
  if (values.has(place)) return bounded(solution, values.at(place));
  throw Error("that action has a chance of both infinities, so its value is undefined");
}

PROBDP_COMPILED_ONCE std::size_t column_for(const Solution& solution, std::int64_t step) {
  if (step != 0) require_step(solution, step);
  if (step != 0 && !solution.kept_steps) {
    throw Error("only step 0 was kept; set Options::keep_steps");
  }
  return std::min(static_cast<std::size_t>(step), solution.columns.size() - 1);
}

PROBDP_COMPILED_ONCE void reject_unsolved(const Solution& solution, const std::string& state,
                                          std::int64_t step) {
  throw Error(
      "state " + state + " was never solved" +
      (solution.steps ? " for step " + std::to_string(step) : "") +
      ": the value does not depend on it, or truncation leaves it open. Start there, "
      "list it in starts(), or set every_state" +
      (solution.is_given ? ". If what is given is impossible from there, it has no value" : ""));
}

PROBDP_COMPILED_ONCE void reject_undecided(const Solution& solution, const std::string& state) {
  throw Error(
      "the solve stopped at state " + state + ", so it takes no action there" +
      (solution.cut_short ? ". If bounds() stood for it, solve from there without them" : ""));
}

PROBDP_COMPILED_ONCE Answer entry_at(const Solution& solution, std::size_t column, Node node,
                                     Arithmetic::Kind kind) {
  return bounded(solution, node == no_node ? zero_in(kind) : solution.columns[column]->at(node));
}

PROBDP_COMPILED_ONCE Origin origin_of_entries(const Solution& solution) {
  // A pull knows only how often the frontier is reached from the start.
  return {solution.method, solution.states, solution.accuracy.tolerance,
          solution.has_frontier ? Estimate{1.0, 0.0, 1.0} : solution.dropped};
}

PROBDP_COMPILED_ONCE void require_whole_list(const Solution& solution, Arithmetic::Kind kind) {
  const Answer unlisted = entry_at(solution, 0, no_node, kind);
  if (!is_known(solution, unlisted)) reject_unknown(solution, "each state left out", unlisted);
}

}  // namespace probdp::detail
