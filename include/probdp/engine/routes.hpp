// The twins of a probability: how many paths there are, and how short one can be. Each transition
// with a chance above 0 is one move.
#pragma once

#include "probdp/engine/session.hpp"
#include "probdp/solve/explorer.hpp"
#include "probdp/solve/tarjan.hpp"

namespace probdp {
namespace detail {

struct Route {
  std::optional<std::vector<Node>> path = std::nullopt;
  std::uint64_t states = 0;
};

inline void prepare_for_routes(const Session& session) {
  session.prepare({.question = Question::payoff});
}

/// Where a run stops with a payoff above 0; in a model with no payoff, any absorbing state.
inline bool is_goal(Process& process, Node stop) {
  if (!process.has_value()) return process.absorbing(stop);
  return process.constants().signs(process.payoff(stop)).positive;
}

inline Route shortest_route(const Session& session) {
  prepare_for_routes(session);
  Process& process = session.process();
  Explorer explorer(process, session.steps(), session.request().options);
  explorer.start();
  for (std::uint32_t i = 0; i < explorer.size(); ++i) {
    if (!explorer.stops(i)) {
      explorer.expand(i);
    } else if (process.absorbing(explorer[i].state) && is_goal(process, explorer[i].state)) {
      return {explorer.path_to(i), explorer.size()};
    }
  }
  return {.states = explorer.size()};
}

/// Depth first. Under a step limit that could miss a short way to a state, so it goes by breadth.
inline Route any_route(const Session& session) {
  if (session.steps() || session.process().shape().timed) return shortest_route(session);
  prepare_for_routes(session);
  Process& process = session.process();
  Monitor monitor(session.request().options, process, 0);
  Table<std::uint8_t> seen;
  Rows rows;
  process.starts(rows);
  std::vector<Node> path;
  std::vector<EdgeRange> untried{{0, rows.edge_count()}};  // from the start, and each of the path
  std::vector<std::uint32_t> first_rows;
  while (!path.empty() || untried[0].first < untried[0].second) {
    monitor.tick(1, [&] { return seen.bytes() + rows.bytes() + 4 * vector_bytes(path); });
    if (untried.back().first == untried.back().second) {
      rows.truncate(first_rows.back());
      first_rows.pop_back();
      untried.pop_back();
      path.pop_back();
      continue;
    }
    const Node node = rows.edges[untried.back().first++].target;
    if (std::exchange(seen[node], 1) != 0) continue;
    if (!is_sum(node)) monitor.hold_states(monitor.states() + 1);
    if (is_sum(node) || !process.absorbing(node)) {
      const std::uint32_t first_edge = rows.edge_count();
      first_rows.push_back(process.expand(node, 0, rows).first);
      untried.emplace_back(first_edge, rows.edge_count());
      path.push_back(node);
    } else if (is_goal(process, node)) {
      std::erase_if(path, is_sum);
      path.push_back(node);
      return {path, monitor.states()};
    }
  }
  return {.states = monitor.states()};
}

/// Each state that can be reached with the fewest steps to it, nearest first.
inline std::vector<std::pair<Node, std::int64_t>> node_distances(const Session& session) {
  session.prepare({.question = Question::nothing});
  Explorer explorer(session.process(), session.steps(), session.request().options);
  explorer.start();
  std::vector<std::pair<Node, std::int64_t>> all;
  Table<std::uint8_t> listed;
  for (std::uint32_t i = 0; i < explorer.size(); ++i) {
    const Explorer::Entry entry = explorer[i];
    if (std::exchange(listed[entry.state], 1) == 0) all.emplace_back(entry.state, entry.step);
    if (!explorer.stops(i)) explorer.expand(i);
    explorer.other_bytes = vector_bytes(all);
  }
  return all;
}

template <class M>
auto route_states(const M& model, const Options& options, Route (*search)(const Session&)) {
  if constexpr (check_trait<M>()) {
    const Session session = Session::for_search(borrow(model), options);
    std::optional<std::vector<StateOf<M>>> states;
    if (const Route route = search(session); route.path) {
      states.emplace();
      for (const Node node : *route.path) states->push_back(session.state<M>(node));
    }
    return states;
  } else {
    return route_states(Placeholder{}, options, search);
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
    detail::ModelProcess<M> process(model, detail::cell_limit(options));
    detail::Request request{.engine = detail::Engine::push,
                            .arithmetic = detail::arithmetic_of<T>(),
                            .options = options,
                            .question = detail::Question::count};
    detail::Solution solution = detail::solve<detail::kind_of<T>()>(process, request);
    solution.columns.clear();
    return Result<T>(std::make_shared<const detail::Solution>(std::move(solution)));
  } else {
    return count_paths<T>(detail::Placeholder{});
  }
}

/// The states of a path with the fewest steps from a start to a goal: an absorbing state whose
/// payoff is above 0, or any absorbing state if the model has no payoff. Nothing if there is none.
/// Any action may be taken. Linear in the transitions nearer than the goal.
template <detail::ModelClass M>
auto shortest_path(const M& model, const Options& options = {}) {
  return detail::route_states(model, options, detail::shortest_route);
}

/// The same for any one path. It tries moves in the order listed, so list the promising ones first.
template <detail::ModelClass M>
auto find_path(const M& model, const Options& options = {}) {
  return detail::route_states(model, options, detail::any_route);
}

/// Pairs of each state that can be reached and the fewest steps to it, nearest first. Linear.
template <detail::ModelClass M>
auto distances(const M& model, const Options& options = {}) {
  if constexpr (detail::check_trait<M>()) {
    const auto session = detail::Session::for_search(detail::borrow(model), options);
    std::vector<std::pair<detail::StateOf<M>, std::int64_t>> all;
    for (const auto& [node, steps] : detail::node_distances(session)) {
      all.emplace_back(session.template state<M>(node), steps);
    }
    return all;
  } else {
    return distances(detail::Placeholder{});
  }
}

}  // namespace probdp
