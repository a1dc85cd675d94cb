// The twins of a probability: how many paths there are, and how short one can be. Each transition
// with a chance above 0 is one move.
#pragma once

#include "probdp/engine/problems.hpp"
#include "probdp/engine/route_search.hpp"
#include "probdp/graph/tarjan.hpp"
#include "probdp/solve/explorer.hpp"

namespace probdp {
namespace detail {

struct Distance {
  Node state;
  std::int64_t steps;
};

/// Each state that can be reached with the fewest steps to it, nearest first.
inline Buffer<Distance> node_distances(const Problem& problem) {
  View view(*problem.source, {.question = Question::nothing});
  Explorer explorer(view, problem.steps(), problem.options);
  explorer.start();
  Buffer<Distance> all;
  Table<std::uint8_t> listed;
  for (std::uint32_t i = 0; i < explorer.size(); ++i) {
    const Explorer::Entry entry = explorer[i];
    if (std::exchange(listed[entry.state], 1) == 0) all.push_back({entry.state, entry.step});
    if (!explorer.stops(i)) explorer.expand(i);
    explorer.other_bytes = all.bytes() + listed.bytes();
  }
  return all;
}

template <class M>
auto route_states(const M& model, const Options& options, bool shortest) {
  if constexpr (check_trait<M>()) {
    const Problem problem = problem_for_search(model, options);
    std::optional<std::vector<StateOf<M>>> states;
    if (const Route route = RouteSearch(problem).run(shortest); route.path) {
      states.emplace();
      for (const Node node : *route.path)
        states->push_back(source_of<M>(problem).store()->state(node));
    }
    return states;
  } else {
    return route_states(Placeholder{}, options, shortest);
  }
}

}  // namespace detail

/// The sum of the payoff over all paths from a start to where they stop; with no payoff, the
/// number of paths that are absorbed. A transition listed twice
/// is two moves. With no step limit it is infinite if a cycle leads on to a payoff. Costs as `push`
/// under a step limit, and as `pull` without.
template <Number T = Rational, detail::ModelClass M>
Result<T> count_paths(const M& model, const Options& options = {}) {
  static_assert(!detail::FloatingNumber<T>, "probdp: count paths in Rational or in Modular<Prime>");
  if constexpr (detail::check_chain<M>()) {
    detail::Problem problem = detail::problem_for_search(model, options);
    problem.engine = detail::Engine::push;
    problem.arithmetic = detail::arithmetic_of<T>();
    problem.question = detail::Question::count;
    detail::Solution solution = detail::solve_as<detail::kind_of<T>()>(problem);
    solution.columns.clear();
    return Result<T>(detail::share<detail::Solution>(std::move(solution)));
  } else {
    return count_paths<T>(detail::Placeholder{});
  }
}

/// The states of a path with the fewest steps from a start to a goal: where a run stops with a
/// payoff above 0, or any absorbing state if the model has no use for a payoff. Nothing if there is
/// none. Any action may be taken. Linear in the transitions nearer than the goal.
template <detail::ModelClass M>
auto shortest_path(const M& model, const Options& options = {}) {
  return detail::route_states(model, options, true);
}

/// The same for any one path. It tries moves in the order listed, so list the promising ones first.
template <detail::ModelClass M>
auto find_path(const M& model, const Options& options = {}) {
  return detail::route_states(model, options, false);
}

/// Pairs of each state that can be reached and the fewest steps to it, nearest first. Linear.
template <detail::ModelClass M>
auto distances(const M& model, const Options& options = {}) {
  if constexpr (detail::check_trait<M>()) {
    const auto problem = detail::problem_for_search(model, options);
    std::vector<std::pair<detail::StateOf<M>, std::int64_t>> all;
    for (const auto& [node, steps] : detail::node_distances(problem)) {
      all.emplace_back(detail::source_of<M>(problem).store()->state(node), steps);
    }
    return all;
  } else {
    return distances(detail::Placeholder{});
  }
}

}  // namespace probdp
