// Finds a path to a goal: a place where a run stops and is paid, or any absorbing state if the
// model has no use for a payoff.
#pragma once

#include <boost/unordered/unordered_flat_set.hpp>

#include "probdp/engine/routes.hpp"
#include "probdp/graph/tarjan.hpp"
#include "probdp/solve/explorer.hpp"

namespace probdp::detail {

class RouteSearch {
 public:
  explicit RouteSearch(const Problem& problem) : problem_(problem) {}

  /// Under a step limit, going by depth could miss a short way to a state, so it goes by breadth.
  Route run(bool shortest) {
    const bool by_breadth = shortest || steps_ || view_.shape().timed;
    route_.to_any_end = !view_.shape().payoffs;
    by_breadth ? search_by_breadth() : search_by_depth();
    if (route_.path || route_.to_any_end) return route_;
    if (view_.payoff_signs().positive) {
      // Only states that are not absorbing pay, so a path must be at one as the steps run out.
      search_by_depth();
    } else if (never_pays()) {
      route_.to_any_end = true;
      by_breadth ? search_by_breadth() : search_by_depth();
    }
    return route_;
  }

 private:
  bool pays(Node state) { return view_.constants().signs(view_.payoff(state)).positive; }

  bool is_goal(Node stop) { return route_.to_any_end ? view_.absorbing(stop) : pays(stop); }

  /// Whether the value lies in the rewards alone, after a search that found no goal. A goal that
  /// is merely out of reach shows as a cell of the box that pays, or may lie beyond the steps.
  bool never_pays() {
    if (!view_.reward_signs().any() || (met_limit_ && view_.shape().cells == 0)) return false;
    for (Node cell = 0; cell < view_.shape().cells && !view_.payoff_signs().any(); ++cell) {
      view_.payoff(cell);
    }
    return !view_.payoff_signs().any();
  }

  /// Finds absorbing goals only. Under a step limit it reads the payoff of the other states too.
  void search_by_breadth() {
    Explorer explorer(view_, steps_, problem_.options);
    explorer.start();
    for (std::uint32_t i = 0; i < explorer.size() && !route_.path; ++i) {
      const Node state = explorer[i].state;
      if (view_.absorbing(state)) {
        if (is_goal(state)) route_.path = explorer.path_to(i);
        continue;
      }
      if (steps_) view_.payoff(state);
      explorer.stops(i) ? void(met_limit_ = true) : void(explorer.expand(i));
    }
    route_.states = explorer.size();
  }

  /// Under a step limit, a state is tried once for each step at which it is reached.
  void search_by_depth() {
    struct Fork {
      Node node;
      std::int64_t step;  // at which its edges arrive
      std::uint32_t first_row;
      EdgeRange untried;
    };
    Monitor monitor(problem_.options, view_, 0);
    boost::unordered_flat_set<std::pair<Node, std::int64_t>> seen;
    Rows rows;
    view_.starts(rows);
    std::vector<Fork> forks{{no_node, 0, 0, {0, rows.edge_count()}}};
    while (!forks.empty() && !route_.path) {
      monitor.tick(1, [&] { return 32 * seen.size() + rows.bytes() + vector_bytes(forks); });
      Fork& fork = forks.back();
      if (fork.untried.first == fork.untried.second) {
        rows.truncate(fork.first_row);
        forks.pop_back();
        continue;
      }
      const Node node = rows.edges[fork.untried.first++].target;
      const std::int64_t step = fork.step;
      if (!seen.emplace(node, steps_ ? step : 0).second) continue;
      if (!is_sum(node)) monitor.hold_states(monitor.states() + 1);
      if (is_sum(node) || !(view_.absorbing(node) || step == steps_)) {
        // A path with more steps than there are states has met a cycle, so it can last to the
        // limit.
        if (steps_ && std::cmp_greater(step, route_.states))
          monitor.reserve(static_cast<double>(*steps_) * sizeof(Fork));
        const std::uint32_t first_edge = rows.edge_count();
        const std::uint32_t first_row = view_.expand(node, step, rows).first;
        forks.push_back(
            {node, is_sum(node) ? step : step + 1, first_row, {first_edge, rows.edge_count()}});
      } else if (is_goal(node)) {
        std::vector<Node>& path = route_.path.emplace();
        std::ranges::transform(forks, std::back_inserter(path), &Fork::node);
        std::erase_if(path, is_sum);  // as is `no_node`
        path.push_back(node);
      }
    }
    route_.states = std::max(route_.states, monitor.states());
  }

  const Problem& problem_;
  View view_{*problem_.source, {}};
  std::optional<std::int64_t> steps_ = problem_.steps();
  Route route_;
  bool met_limit_ = false;
};

}  // namespace probdp::detail
