// The twins of a probability: how many paths there are, and how short one can be. Each transition
// with a chance above 0 is one move.
#pragma once

#include "probdp/engine/problems.hpp"

namespace probdp {
namespace detail {

struct Route {
  std::optional<std::vector<Node>> path = std::nullopt;
  std::uint64_t states = 0;
  /// The model pays nowhere, so every absorbing state was a goal.
  bool to_any_end = false;
};

Route find_route(const Problem& problem, bool shortest);
Shared<Solution> solve_count(Problem problem, const Arithmetic& arithmetic);

struct Distance {
  Node state;
  std::int64_t steps;
};

/// Each state that can be reached with the fewest steps to it, nearest first.
Buffer<Distance> node_distances(const Problem& asked);

template <class M>
auto route_states(const M& model, const Options& options, bool shortest) {
  if constexpr (check_trait<M>()) {
    const Problem problem = problem_for_search(model, options);
    std::optional<std::vector<StateOf<M>>> states;
    if (const Route route = find_route(problem, shortest); route.path) {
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
template <detail::NumberArgument T = Rational, detail::ModelClass M>
auto count_paths(const M& model, const Options& options = {}) {
  constexpr bool is_exact = Number<T> && !detail::FloatingNumber<T>;
  static_assert(is_exact, "probdp: count paths in Rational or in Modular<Prime>");
  if constexpr (is_exact && detail::check_chain<M>()) {
    return Result<T>(
        solve_count(detail::problem_for_search(model, options), detail::arithmetic_of<T>()));
  } else {
    return count_paths<std::conditional_t<is_exact, T, Rational>>(detail::Placeholder{});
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
