// An infinite answer is seldom the one that was hoped for. Each comes with a line that says where
// it comes from, and which flag asks what was probably meant.
#pragma once

#include "probdp/command/settings.hpp"
#include "probdp/solve/explorer.hpp"

namespace probdp::detail {

inline std::string infinite_because(int sign) {
  return sign > 0 ? "the value is inf because " : "the value is -inf because ";
}

inline std::string explain_infinite_mean(int sign, const Loop& loop, const Settings& settings) {
  const std::string cause = infinite_because(sign) + "a run can stay for ever at or around state " +
                            in_quotes(loop.state);
  if (!loop.collects) {
    return cause +
           ", where it collects nothing but never stops; --expect total asks for its rewards alone";
  }
  const Objective wanting_it = sign > 0 ? Objective::maximize : Objective::minimize;
  const std::string limit = "--steps K asks for the total within K steps";
  if (settings.objective == wanting_it) {
    return cause + ", and the best policy does; " +
           (sign > 0 ? "--min asks for the least" : "--max asks for the most") + ", and " + limit;
  }
  const std::string given =
      settings.objective ? "" : "--given NAME counts only the runs that end in NAME, ";
  return cause + "; " +
         (settings.is_of_file ? given + "--avoid with that state ends a run there, and " : "") +
         limit;
}

inline std::string explain_infinite_count(int sign, const Loop& loop) {
  return infinite_because(sign) + "a path can circle through state " + in_quotes(loop.state) +
         " any number of times; --steps K counts the paths of up to K steps";
}

inline std::string explain_infinite_quantile(const std::optional<Loop>& loop) {
  const std::string cause =
      loop ? "a run can " +
                 std::string(loop->closed ? "stay for ever" : "stay any number of steps") +
                 " at or around state " + in_quotes(loop->state)
           : "too few runs stop";
  return infinite_because(1) + cause +
         "; --steps K stops every run, and a lower --quantile leaves those out";
}

inline std::string explain_no_route(const Problem& problem) {
  View view(*problem.source, {});
  Explorer explorer(view, problem.steps(), problem.options);
  explorer.start();
  return infinite_because(1) + "no path from state " +
         in_quotes(problem.source->name(explorer[0].state)) + " gets to an end that pays" +
         (problem.steps() ? " within the step limit; --steps K allows more, and " : "; ") +
         "--fewest --table lists the states that can be reached";
}

}  // namespace probdp::detail
