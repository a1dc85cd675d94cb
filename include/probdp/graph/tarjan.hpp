// Tarjan's search for strongly connected components, with explicit stacks.
#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "probdp/source/table.hpp"

namespace probdp::detail {

/// What the search knows of a node. While the node is open, this is its slot: its place among the
/// open nodes, from 1.
using NodeMark = std::uint32_t;
inline constexpr NodeMark unseen = 0;
inline constexpr NodeMark first_closed = NodeMark{1} << 31U;
inline constexpr NodeMark last_closed = ~NodeMark{0};

/// For a search that leaves nothing else by its nodes.
struct NodeMarks {
  Table<NodeMark> table;

  NodeMark& mark(Node node) { return table[node]; }
  NodeMark mark_of(Node node) const { return table.get(node); }
  std::size_t bytes() const { return table.bytes(); }
};

/// The members of a component, valid while it is being visited.
struct Members {
  /// Each after those that it leads to, where it can be.
  std::span<const Node> nodes;
  /// The mark of the first that was found. Those of the others follow it.
  NodeMark first_slot = 0;

  std::uint32_t size() const { return static_cast<std::uint32_t>(nodes.size()); }

  /// A state to name in messages. A cycle cannot consist of sum nodes alone.
  Node some_state() const;
};

/// Edge numbers from `first` up to, not including, `second`.
using EdgeRange = std::pair<std::uint32_t, std::uint32_t>;

/// A Graph has
///   mark(node)      a reference to the node's NodeMark
///   open(node)      its EdgeRange, or nothing for a node that belongs to no component
///   more(node)      optional: once those edges are followed, any that `open` held back
///   target(edge)    `no_node` for an edge to skip
///   close(members)  called for the last component first
/// It may itself give a node that is done any mark from `first_closed` on.
template <class Graph>
class Tarjan {
 public:
  explicit Tarjan(Graph& graph) : graph_(graph) {}

  /// Visits all that `root` reaches and that no earlier call did.
  void search(Node root) {
    if (graph_.mark(root) == unseen) enter(root);
    while (!frames_.empty()) {
      Frame& frame = frames_.back();
      if (frame.edge == frame.end) {
        leave();
        continue;
      }
      const Node target = graph_.target(frame.edge++);
      if (target == no_node) continue;
      if (const NodeMark mark = graph_.mark(target); mark == unseen) {
        enter(target);
      } else {
        frame.low = std::min(frame.low, mark);
      }
    }
  }

  std::size_t bytes() const { return finished_.bytes() + frames_.bytes(); }

 private:
  struct Frame {
    Node node;
    NodeMark low;
    std::uint32_t edge;
    std::uint32_t end;
  };

  void enter(Node node) {
    const std::optional<EdgeRange> edges = graph_.open(node);
    if (!edges) return mark_closed(node);
    graph_.mark(node) = ++open_;
    Pulse::at(turns_++);
    frames_.push_back({node, open_, edges->first, edges->second});
  }

  void leave() {
    Frame& top = frames_.back();
    if constexpr (requires { graph_.more(top.node); }) {
      if (const std::optional<EdgeRange> edges = graph_.more(top.node)) {
        std::tie(top.edge, top.end) = *edges;
        return;
      }
    }
    const Frame frame = top;
    frames_.pop_back();
    Pulse::at(turns_++);
    finished_.push_back(frame.node);
    const NodeMark slot = graph_.mark(frame.node);
    if (frame.low < slot) {
      frames_.back().low = std::min(frames_.back().low, frame.low);
      return;
    }
    const std::span<const Node> nodes = std::span(finished_).last(open_ - slot + 1);
    frames_.release_spare();
    graph_.close(Members{nodes, slot});
    for (const Node node : nodes) mark_closed(node);
    finished_.shrink(finished_.size() - nodes.size());
    open_ = slot - 1;
  }

  void mark_closed(Node node) {
    if (NodeMark& mark = graph_.mark(node); mark < first_closed) mark = last_closed;
  }

  Graph& graph_;
  NodeMark open_ = 0;
  std::size_t turns_ = 0;  // entries and exits
  Buffer<Node> finished_;  // those that are still open
  Buffer<Frame> frames_;
};

}  // namespace probdp::detail
