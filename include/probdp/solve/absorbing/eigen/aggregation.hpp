// Makes a smaller chain by merging nodes along their strongest edges, a pair at a time (Notay).
// That follows a drift, and keeps apart the parts of a chain that is nearly decomposable. Weights
// and exits are only added, so a rare way out keeps its digits.
#pragma once

#include "probdp/solve/absorbing/eigen/matrices.hpp"

namespace probdp::detail {

struct Aggregates {
  /// Of each node of the finer chain; none if it soon leaves, and needs no correction.
  Buffer<Local> parents;
  Graph graph;
  Buffer<double> weights;
  Buffer<double> exits;
  /// The sum of the outflows that the members had in the chain that `coarsen` was given.
  Buffer<double> member_outflows;

  ChainMatrix matrix(bool transposed) const { return {graph, weights, exits, transposed}; }
};

class Pairing {
 public:
  Pairing(const ChainMatrix& fine, std::span<const double> member_outflows)
      : fine_(fine), member_outflows_(member_outflows) {}

  Aggregates run() && {
    coarse_.parents.assign(fine_.graph.size(), unplaced);
    for (const Local node : fine_.graph.nodes()) {
      if (fine_.exits[node] >= leaving_share * member_outflows_[node]) coarse_.parents[node] = none;
    }
    for (const Local node : fine_.graph.nodes()) {
      if (coarse_.parents[node] == unplaced) place(node);
    }
    add_up_rows();
    return std::move(coarse_);
  }

 private:
  static constexpr Local unplaced = none - 1;
  /// Smoothing alone solves a node that leaves so readily.
  static constexpr double leaving_share = 0.8;
  /// Of a node's strongest edge, for another to count as strong.
  static constexpr double strong_share = 0.25;
  /// An aggregate that keeps in all but this share of its flow moves by itself, which smoothing
  /// cannot correct. It must be a node of the next level.
  static constexpr double closed_share = 1.0 / 32;

  /// With the strongest neighbour that is free; or else in the aggregate of the strongest of all.
  void place(Local node) {
    Buffer<Local>& parents = coarse_.parents;
    double strongest = 0;
    double strongest_free = 0;
    Local neighbour = none;
    Local free_neighbour = none;
    for (const Local entry : fine_.graph.entries(node)) {
      const Local to = fine_.graph.targets[entry];
      const double weight = fine_.weights[entry];
      if (weight > strongest) std::tie(strongest, neighbour) = std::pair(weight, to);
      if (weight > strongest_free && parents[to] == unplaced)
        std::tie(strongest_free, free_neighbour) = std::pair(weight, to);
    }
    const bool is_closed = outflow_of(fine_, node) < closed_share * member_outflows_[node];
    if (is_closed || neighbour == none) {
      parents[node] = count_++;
    } else if (free_neighbour != none && strongest_free >= strong_share * strongest) {
      parents[node] = parents[free_neighbour] = count_++;
    } else {
      parents[node] = parents[neighbour] == none ? count_++ : parents[neighbour];
    }
  }

  void add_up_rows() {
    const Buffer<Local>& parents = coarse_.parents;
    Buffer<Local> first_members;
    first_members.assign(count_, none);
    Buffer<Local> next_members(parents.size());
    for (const Local node : fine_.graph.nodes()) {
      if (parents[node] != none)
        next_members[node] = std::exchange(first_members[parents[node]], node);
    }
    entry_ends_.assign(count_, 0);
    coarse_.graph.targets.reserve(fine_.weights.size());
    coarse_.weights.reserve(fine_.weights.size());
    for (const Local aggregate : paced(count_)) {
      coarse_.exits.push_back(0);
      coarse_.member_outflows.push_back(0);
      for (Local node = first_members[aggregate]; node != none; node = next_members[node])
        add_member(node);
      coarse_.graph.close_row();
      coarse_.graph.close_node();
    }
  }

  /// To the open row.
  void add_member(Local node) {
    Graph& graph = coarse_.graph;
    coarse_.exits.back() += fine_.exits[node];
    coarse_.member_outflows.back() += member_outflows_[node];
    for (const Local entry : fine_.graph.entries(node)) {
      const Local to = coarse_.parents[fine_.graph.targets[entry]];
      if (to == graph.size()) continue;
      if (to == none) {
        coarse_.exits.back() += fine_.weights[entry];
      } else if (entry_ends_[to] > graph.entry_begin.back()) {
        coarse_.weights[entry_ends_[to] - 1] += fine_.weights[entry];
      } else {
        graph.targets.push_back(to);
        coarse_.weights.push_back(fine_.weights[entry]);
        entry_ends_[to] = static_cast<Local>(graph.targets.size());
      }
    }
  }

  const ChainMatrix& fine_;
  std::span<const double> member_outflows_;
  Aggregates coarse_;
  Local count_ = 0;
  Buffer<Local> entry_ends_;  // one past the latest entry for each aggregate
};

/// The share of a level's entries that the next should have, for a cycle to visit it twice cheaply.
inline constexpr double coarse_share = 0.35;

inline double entry_count(const Graph& graph) {
  return static_cast<double>(graph.targets.size() + graph.size());
}

/// Pairs nodes until few enough entries are left, or little more can be paired. That takes two
/// rounds on a grid, and many where edges are scattered.
inline Aggregates coarsen(const ChainMatrix& fine, Monitor& monitor) {
  constexpr double stalled = 0.9;
  const Monitor::Hold held(monitor, 2 * sparse_bytes(fine));
  Buffer<double> outflows;
  for (const Local node : fine.graph.nodes()) outflows.push_back(outflow_of(fine, node));
  Aggregates all = Pairing(fine, outflows).run();
  const auto is_too_large = [&](const Graph& graph) {
    constexpr double long_rows = 64;  // which mix so well that a level of them would add nothing
    return entry_count(graph) > coarse_share * entry_count(fine.graph) ||
           (entry_count(graph) > long_rows * graph.size() &&
            graph.size() > tuning.most_coarsest_nodes);
  };
  for (Local before = fine.graph.size();
       is_too_large(all.graph) && all.graph.size() < stalled * before;) {
    monitor.tick(all.weights.size());
    before = all.graph.size();
    Aggregates next = Pairing(all.matrix(false), all.member_outflows).run();
    for (Local& parent : all.parents) parent = parent == none ? none : next.parents[parent];
    next.parents = std::move(all.parents);
    all = std::move(next);
  }
  return all;
}

}  // namespace probdp::detail
