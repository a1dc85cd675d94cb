#pragma once

#include "probdp/number/build.hpp"
#include "probdp/solve/absorbing/reduction.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE std::vector<Local> Reduction::place_nodes(const Graph& whole,
                                                               const Analysis& analysis) {
  leaders.clear();
  places.assign(whole.size(), none);
  std::vector<Local> next_member(whole.size(), none);
  for (const Local node : whole.nodes()) {
    const Local leader = analysis.leader(node);
    if (analysis.status(node) != Status::finite) continue;
    if (places[leader] == none) {
      places[leader] = static_cast<Local>(leaders.size());
      leaders.push_back(leader);
    }
    places[node] = places[leader];
    if (node != leader) next_member[node] = std::exchange(next_member[leader], node);
  }
  return next_member;
}

}  // namespace probdp::detail
