// Tarjan's search for strongly connected components, with explicit stacks.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "probdp/space/table.hpp"

namespace probdp::detail {

/// The members of a component, valid while it is being visited.
struct Members {
  std::span<const Node> nodes;  // in the order found
  std::span<const std::uint32_t>
      finished;  // their slots, each after those it leads to if it can be
  const Table<std::uint32_t>& slots;
  std::uint32_t first_slot = 0;

  std::uint32_t size() const { return static_cast<std::uint32_t>(nodes.size()); }
  /// The place of a node among the members, or `size()` or more for one outside.
  std::uint32_t local(Node node) const { return slots.get(node) - first_slot; }

  /// A state to name in messages. A cycle cannot consist of sum nodes alone.
  Node some_state() const { return *std::ranges::find_if_not(nodes, is_sum); }
};

/// Edge numbers from `first` up to, not including, `second`.
using EdgeRange = std::pair<std::uint32_t, std::uint32_t>;

/// A Graph has `open(node)`, its EdgeRange or nothing for a node that belongs to no component;
/// `target(edge)`, `no_node` for an edge to skip; and `close(members)`, called last component
/// first.
template <class Graph>
class Tarjan {
 public:
  explicit Tarjan(Graph& graph) : graph_(graph) {}

  /// Visits all that `root` reaches and that no earlier call did.
  void search(Node root) {
    if (slots_[root] == unseen) enter(root);
    while (!frames_.empty()) {
      Frame& frame = frames_.back();
      if (frame.edge == frame.end) {
        leave();
        continue;
      }
      const Node target = graph_.target(frame.edge++);
      if (target == no_node) continue;
      if (const std::uint32_t slot = slots_[target]; slot == unseen) {
        enter(target);
      } else {
        frame.low = std::min(frame.low, slot);
      }
    }
  }

  std::size_t bytes() const {
    return slots_.bytes() + vector_bytes(open_) + vector_bytes(finished_) + vector_bytes(frames_);
  }

 private:
  static constexpr std::uint32_t unseen = 0;
  static constexpr std::uint32_t closed = no_node;

  struct Frame {
    std::uint32_t slot;  // the node's place in open_, from 1
    std::uint32_t low;
    std::uint32_t edge;
    std::uint32_t end;
  };

  void enter(Node node) {
    const std::optional<EdgeRange> edges = graph_.open(node);
    if (!edges) {
      slots_[node] = closed;
      return;
    }
    open_.push_back(node);
    const auto slot = static_cast<std::uint32_t>(open_.size());
    slots_[node] = slot;
    frames_.push_back({slot, slot, edges->first, edges->second});
  }

  void leave() {
    const Frame frame = frames_.back();
    frames_.pop_back();
    finished_.push_back(frame.slot);
    if (frame.low < frame.slot) {
      frames_.back().low = std::min(frames_.back().low, frame.low);
      return;
    }
    const auto nodes = std::span(open_).subspan(frame.slot - 1);
    graph_.close(Members{nodes, std::span(finished_).last(nodes.size()), slots_, frame.slot});
    for (const Node node : nodes) slots_[node] = closed;
    finished_.resize(finished_.size() - nodes.size());
    open_.resize(frame.slot - 1);
  }

  Graph& graph_;
  Table<std::uint32_t> slots_;
  std::vector<Node> open_;
  std::vector<std::uint32_t> finished_;
  std::vector<Frame> frames_;
};

}  // namespace probdp::detail
