// Who can go where within one component, without the numbers.
#pragma once

#include <ranges>

#include "probdp/graph/tarjan.hpp"

namespace probdp::detail {

/// A node, a row or an entry of a Graph.
using Local = std::uint32_t;
inline constexpr Local none = no_node;

using Flags = std::vector<std::uint8_t>;

auto interval(const auto& begins, Local i) { return std::views::iota(begins[i], begins[i + 1]); }

/// Nodes have rows, and rows have entries: their edges to other nodes. Self-loops are left out.
struct Graph {
  Buffer<Local> row_begin{0};
  Buffer<Local> entry_begin{0};
  Buffer<Local> targets;

  Local size() const { return static_cast<Local>(row_begin.size() - 1); }
  Local row_count() const { return static_cast<Local>(entry_begin.size() - 1); }
  bool has_choices() const { return row_count() != size(); }
  auto nodes() const { return paced(size()); }
  auto all_rows() const { return paced(row_count()); }
  auto rows(Local node) const { return interval(row_begin, node); }
  auto entries(Local row) const { return interval(entry_begin, row); }
  std::span<const Local> successors(Local row) const {
    return {targets.begin() + entry_begin[row], entry_begin[row + 1] - entry_begin[row]};
  }
  /// The entries of all the rows of a node.
  EdgeRange all_entries(Local node) const {
    return {entry_begin[row_begin[node]], entry_begin[row_begin[node + 1]]};
  }

  /// A number for each of so many nodes is more than a level-2 cache holds.
  static constexpr Local uncached_nodes = 1U << 18U;

  /// Whether many edges lead far from their node. It must have one node at least.
  bool is_scattered() const;

  /// For a loop over the nodes that goes by `step`, and reads a number at each edge.
  void prefetch_ahead(Local node, const auto& x, int step = 1) const {
    constexpr int nodes_ahead = 16;
    const auto ahead = static_cast<Local>(static_cast<int>(node) + nodes_ahead * step);
    if (size() < uncached_nodes || ahead >= size()) return;
    for (auto [entry, end] = all_entries(ahead); entry < end; ++entry)
      fetch_early(&x[targets[entry]]);
  }

  /// Keeps its storage.
  void clear();
  void close_row() { entry_begin.push_back(static_cast<Local>(targets.size())); }
  void close_node() { row_begin.push_back(row_count()); }
};

/// One row for each node. Where no node has a choice, it may be left empty.
using Strategy = std::vector<Local>;

inline Local row_of(const Strategy& strategy, Local node) {
  return strategy.empty() ? node : strategy[node];
}

/// Backward searches on a graph. Each takes the rows that may be used.
class GraphSearch {
 public:
  explicit GraphSearch(const Graph& graph) : graph_(graph) {}

  /// Before the first search, and again whenever the graph has changed.
  void index();

  Local owner(Local row) const { return owners_[row]; }
  std::size_t bytes() const {
    return owners_.room_bytes() + in_begin_.room_bytes() + in_rows_.room_bytes();
  }

  /// Extends `chosen` to every node that can reach one that has a row already, giving it a row that
  /// leads closer. Returns the nodes, nearest first.
  std::vector<Local> attract(Strategy& chosen, const Flags& usable) const;

  /// Returns whether there were any.
  bool drop_rows_of_unchosen(const Strategy& chosen, Flags& usable) const;

  /// Drops each row that can lead to a node with no usable row, until none does. A node that is
  /// not `content_with_one` loses all its rows with the first.
  void prune(Flags& usable, std::predicate<Local> auto content_with_one) const {
    std::vector<Local> left(graph_.size());  // rows to lose before it is stuck
    std::vector<Local> stuck;
    stuck.reserve(graph_.size());
    for (const Local node : graph_.nodes()) {
      for (const Local row : graph_.rows(node)) left[node] += usable[row];
      if (!content_with_one(node)) left[node] = left[node] == graph_.rows(node).size() ? 1 : 0;
      if (left[node] == 0) stuck.push_back(node);
    }
    for (std::size_t next = 0; next < stuck.size(); ++next) {
      Pulse::at(next);
      for (const Local row : graph_.rows(stuck[next])) usable[row] = 0;
      for (const Local i : interval(in_begin_, stuck[next])) {
        const Local row = in_rows_[i];
        if (std::exchange(usable[row], 0) == 0) continue;
        Local& count = left[owners_[row]];
        if (count == 1) stuck.push_back(owners_[row]);
        if (count != 0) --count;
      }
    }
  }
  void prune(Flags& usable) const;

  /// The maximal sets in which a run can stay for ever and visit every node. Returns each node's
  /// set, named by one member, or `none`; `usable` keeps the rows that stay in their set.
  std::vector<Local> end_components(Flags& usable) const;

 private:
  /// The graph of some rows, as Tarjan takes it.
  struct Usable;

  /// Of the nodes that have a usable row, which after `prune` lead to no others.
  std::vector<Local> components(const Flags& usable) const;

  const Graph& graph_;
  Buffer<Local> owners_;
  Buffer<Local> in_begin_;
  Buffer<Local> in_rows_;
};

}  // namespace probdp::detail
