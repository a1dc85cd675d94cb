// In what order to eliminate the nodes of a graph, and what that will cost.
#pragma once

#include "probdp/solve/absorbing/eigen.hpp"
#include "probdp/source/tuning.hpp"

namespace probdp::detail {

/// In a product of dense matrices, which runs in vectors.
inline constexpr int dense_products_per_unit_of_work = 8;

struct Ordering {
  std::vector<Local> nodes;    // first to last
  std::vector<Local> places;   // the inverse
  std::vector<Local> parents;  // by place: the first later one that it is joined to by then
  std::vector<Local> degrees;  // by place: how many there are
  double fill = 0;             // entries in one triangular factor, at most
  double work = 0;             // multiplications, at most

  explicit Ordering(std::vector<Local> order) : nodes(std::move(order)), places(nodes.size()) {
    for (Local place = 0; place < nodes.size(); ++place) places[nodes[place]] = place;
  }

  /// Minimum degree, with the cost from the elimination tree of the symmetrised graph. Counting
  /// stops at a fill that no memory would hold.
  static Ordering sparse(const Graph& graph, Monitor& monitor) {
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

  /// One past the places from `first` on that have nearly the same later neighbours.
  Local end_of_block(Local first) const {
    constexpr Local few_zeros = 4;
    constexpr Local places_per_zero = 8;
    Local last = first + 1;
    for (; last < nodes.size() && parents[last - 1] == last; ++last) {
      const Local zeros = degrees[last] + (last - first) - degrees[first];  // in the first row
      if (zeros > few_zeros + degrees[first] / places_per_zero) break;
    }
    return last;
  }

 private:
  /// Row p lists the places before p that share an edge with it.
  Graph earlier_neighbours(const Graph& graph) const {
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
};

/// The largest level of a breadth-first search: a quick guess at the separators that elimination
/// would turn into dense blocks.
inline std::size_t breadth(const Graph& graph) {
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

/// The orderings of one graph, each found when first needed and kept across its policies.
class Orderings {
 public:
  explicit Orderings(const Graph& graph) : graph_(graph) {}

  /// For when the graph has changed.
  void reset() {
    sparse_.reset();
    plain_failed = false;
  }

  /// Nodes are numbered as the search finished them, which suits lines, rings and restarts. That
  /// order is worth trying until it has cost this much once.
  double plain_budget() const {
    if (sparse_ || plain_failed) return 0;
    return tuning.elimination_effort * (6.0 * static_cast<double>(graph_.targets.size()) + 3e4);
  }
  bool plain_failed = false;

  const Ordering& sparse(Monitor& monitor) {
    if (!sparse_) sparse_ = Ordering::sparse(graph_, monitor);
    return *sparse_;
  }

 private:
  const Graph& graph_;

  std::optional<Ordering> sparse_;
};

}  // namespace probdp::detail
