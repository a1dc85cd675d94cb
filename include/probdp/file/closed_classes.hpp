// The sets of states that a run never leaves, and in which it visits every state.
#pragma once

#include "probdp/file/network.hpp"
#include "probdp/graph/graph.hpp"

namespace probdp::detail {

/// Of a chain, in the order of their first states. One where runs stop is a class by itself.
inline std::vector<std::vector<Node>> closed_classes(const Network& network) {
  Graph graph;
  for (Node state = 0; state < network.size; ++state) {
    const bool stops = std::ranges::binary_search(network.avoided, state);
    network.for_each_choice(state, [&](Network::Index choice) {
      network.for_each_link(choice, [&](Network::Index /*i*/, const Network::Link& link) {
        if (!stops && link.to != state) graph.targets.push_back(link.to);
      });
    });
    graph.close_row();
    graph.close_node();
  }
  GraphSearch search(graph);
  search.index();
  Flags usable(graph.row_count(), 1);
  const std::vector<Local> members = search.end_components(usable);

  std::vector<std::vector<Node>> classes;
  std::map<Local, std::size_t> places;
  for (Node state = 0; state < network.size; ++state) {
    if (members[state] == none) continue;
    const auto [place, is_new] = places.try_emplace(members[state], classes.size());
    if (is_new) classes.emplace_back();
    classes[place->second].push_back(state);
  }
  return classes;
}

}  // namespace probdp::detail
