#pragma once

#include "probdp/number/build.hpp"
#include "probdp/solve/absorbing/ordering.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE Ordering::Ordering(std::vector<Local> order)
    : nodes(std::move(order)), places(nodes.size()) {
  for (Local place = 0; place < nodes.size(); ++place) places[nodes[place]] = place;
}

PROBDP_COMPILED_ONCE Ordering Ordering::sparse(const Graph& graph, Monitor& monitor) {
  constexpr std::size_t bytes_per_entry = 64;  // in Eigen's copies
  const Monitor::Hold held(monitor, bytes_per_entry * (graph.targets.size() + graph.size()));
  Ordering ordering(sparse_order(graph));
  const Graph earlier = ordering.earlier_neighbours(graph);
  std::vector<Local>& parent = ordering.parents;
  parent.assign(graph.size(), none);
  ordering.degrees.assign(graph.size(), 0);
  std::vector<Local> seen_by(graph.size(), none);
  for (Local place = 0; place < graph.size() && ordering.fill < 2e9; ++place) {
    const double before = ordering.fill;
    seen_by[place] = place;
    for (Local k : earlier.successors(place)) {
      for (; seen_by[k] != place; k = parent[k]) {
        if (parent[k] == none) parent[k] = place;
        seen_by[k] = place;
        ordering.work += 2.0 * ordering.degrees[k]++ + 1;
        ++ordering.fill;
      }
    }
    monitor.tick(static_cast<std::uint64_t>(ordering.fill - before));
  }
  return ordering;
}

PROBDP_COMPILED_ONCE Local Ordering::end_of_block(Local first) const {
  constexpr Local few_zeros = 4;
  constexpr Local places_per_zero = 8;
  Local last = first + 1;
  for (; last < nodes.size() && parents[last - 1] == last; ++last) {
    const Local zeros = degrees[last] + (last - first) - degrees[first];  // in the first row
    if (zeros > few_zeros + degrees[first] / places_per_zero) break;
  }
  return last;
}

inline Graph Ordering::earlier_neighbours(const Graph& graph) const {
  const auto for_each_edge = [&](auto visit) {
    for (const Local node : graph.nodes()) {
      for (auto [entry, end] = graph.all_entries(node); entry < end; ++entry) {
        const auto [low, high] = std::minmax(places[node], places[graph.targets[entry]]);
        visit(low, high);
      }
    }
  };
  Graph earlier;
  earlier.entry_begin.resize(graph.size() + 2);
  earlier.targets.resize(graph.targets.size());
  Buffer<Local>& begins = earlier.entry_begin;
  for_each_edge([&](Local /*low*/, Local high) { ++begins[high + 2]; });
  std::partial_sum(begins.begin(), begins.end(), begins.begin());
  for_each_edge([&](Local low, Local high) { earlier.targets[begins[high + 1]++] = low; });
  return earlier;
}

PROBDP_COMPILED_ONCE std::size_t breadth(const Graph& graph) {
  std::vector<bool> seen(graph.size());
  std::vector<Local> level{graph.size() - 1};
  std::size_t widest = 0;
  while (!level.empty()) {
    widest = std::max(widest, level.size());
    for (const Local node : std::exchange(level, {})) {
      for (auto [entry, end] = graph.all_entries(node); entry < end; ++entry) {
        if (!seen[graph.targets[entry]]) level.push_back(graph.targets[entry]);
        seen[graph.targets[entry]] = true;
      }
    }
  }
  return widest;
}

}  // namespace probdp::detail
