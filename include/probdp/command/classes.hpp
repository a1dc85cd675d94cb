// The closed classes of a chain that has several: the chance of each, and its own long run.
#pragma once

#include "probdp/command/answers.hpp"
#include "probdp/file/closed_classes.hpp"

namespace probdp::detail {

/// Its table has each state's share of the time.
inline Shared<Solution> solve_long_run(const LoadedChain& chain, const Settings& settings) {
  Problem problem = any_model(std::make_shared<const LoadedChain>(chain))(settings.problem);
  problem.engine = Engine::push;
  problem.goal = Goal::long_run;
  problem.whole_table = true;
  problem.shortcuts = false;
  problem.options.negligible = 0;
  return share<Solution>(solve(problem));
}

/// Nothing is added where each class is one absorbing state, as the table lists those.
inline void add_closed_classes(Reply& reply, const Network& network, LoadedChain chain,
                               const Settings& settings) {
  const std::vector<std::vector<Node>> classes = closed_classes(network);
  const auto is_one_state = [](const std::vector<Node>& states) { return states.size() == 1; };
  if (classes.size() < 2 || std::ranges::all_of(classes, is_one_state)) return;

  // Runs that begin evenly in all the classes show the long run of each, reached or not.
  const Shared<Solution> from_start = solve_long_run(chain, settings);
  const Rational even(1, classes.size());
  std::vector<Start> starts;
  starts.reserve(classes.size());
  for (const std::vector<Node>& states : classes) starts.push_back({states[0], even});
  chain.probdp_start_at(std::move(starts));
  const Shared<Solution> from_all = solve_long_run(chain, settings);

  const Arithmetic& arithmetic = settings.problem.arithmetic;
  const auto entry = [kind = arithmetic.kind](const Solution& solution, Node state) {
    return entry_at(solution, 0, solution.columns[0]->has(state) ? state : no_node, kind);
  };
  for (const std::vector<Node>& states : classes) {
    ClosedClass& each = reply.classes.emplace_back(ClosedClass{entry(*from_start, states[0])});
    for (const Node state : std::span(states).subspan(1))
      each.chance = sum_of(each.chance, entry(*from_start, state), arithmetic.prime);
    each.chance = bounded(*from_start, each.chance);
    for (const Node state : states) {
      const Answer part =
          quotient(entry(*from_all, state), answer_in(arithmetic, even), arithmetic.prime);
      each.shares.emplace_back(network.name(state), bounded(*from_all, part));
    }
  }
  if (settings.inexact() && !(knows_all_entries(*from_start) && knows_all_entries(*from_all)))
    reply.tight = false;
}

}  // namespace probdp::detail
