// Tarjan's search for strongly connected components, with explicit stacks, run on a process as it
// is discovered. Components come out last first, and only the rows of unfinished ones are held.
#pragma once

#include "probdp/solve/job.hpp"

namespace probdp::detail {

/// A view of one component, valid while it is being visited.
struct Component {
  struct Member {
    Node node = 0;
    std::uint32_t first_row = 0;
  };

  std::span<const Member> members;
  const Rows& rows;  // those of the members are the last
  const Table<std::uint32_t>& slots;
  std::uint32_t first_slot = 0;

  std::uint32_t size() const { return static_cast<std::uint32_t>(members.size()); }
  Node node(std::uint32_t i) const { return members[i].node; }
  RowSpan span(std::uint32_t i) const {
    return {members[i].first_row, i + 1 < size() ? members[i + 1].first_row : rows.size()};
  }
  /// The place of a node among the members, or `size()` or more for one outside.
  std::uint32_t local(Node node) const { return slots.get(node) - first_slot; }
};

/// A Visitor has `absorbed(state)`, `cut(state, bounds)`, `solve(component)` and `bytes()`.
template <class Visitor>
class ComponentSearch {
 public:
  ComponentSearch(Task& task, Visitor& visitor) : task_(task), visitor_(visitor) {}

  /// Visits all that `root` reaches and that no earlier call did.
  void search(Node root) {
    if (slots_[root] == unseen) enter(root);
    while (!frames_.empty()) {
      Frame& frame = frames_.back();
      if (frame.edge == frame.end) {
        leave();
        continue;
      }
      const Node target = rows_.edges[frame.edge++].target;
      if (const std::uint32_t slot = slots_[target]; slot == unseen) {
        enter(target);
      } else {
        frame.low = std::min(frame.low, slot);
      }
    }
  }

 private:
  static constexpr std::uint32_t unseen = 0;
  static constexpr std::uint32_t finished = no_node;

  struct Frame {
    std::uint32_t slot;  // the node's place in open_, from 1
    std::uint32_t low;
    std::uint32_t edge;
    std::uint32_t end;
  };

  std::size_t bytes() const {
    return visitor_.bytes() + slots_.bytes() + rows_.bytes() + vector_bytes(open_) +
           vector_bytes(frames_);
  }

  bool ends_at(Node state) {
    task_.monitor.hold_states(++states_);
    if (task_.process.absorbing(state)) {
      visitor_.absorbed(state);
    } else if (const std::optional<Bounds> bounds = task_.shortcut(state)) {
      visitor_.cut(state, *bounds);
    } else {
      return false;
    }
    slots_[state] = finished;
    return true;
  }

  void enter(Node node) {
    const std::uint32_t first_edge = rows_.edge_count();
    if (is_sum(node) || !ends_at(node)) {
      open_.push_back({node, task_.expand(node, 0, rows_).first});
      const auto slot = static_cast<std::uint32_t>(open_.size());
      slots_[node] = slot;
      frames_.push_back({slot, slot, first_edge, rows_.edge_count()});
    }
    task_.monitor.tick(1 + rows_.edge_count() - first_edge, [&] { return bytes(); });
  }

  void leave() {
    const Frame frame = frames_.back();
    frames_.pop_back();
    if (frame.low < frame.slot) {
      frames_.back().low = std::min(frames_.back().low, frame.low);
      return;
    }
    const auto members = std::span(open_).subspan(frame.slot - 1);
    const std::uint64_t work = visitor_.solve(Component{members, rows_, slots_, frame.slot});
    for (const Component::Member& member : members) slots_[member.node] = finished;
    rows_.truncate(members.front().first_row);
    open_.resize(frame.slot - 1);
    task_.monitor.tick(work, [&] { return bytes(); });
  }

  Task& task_;
  Visitor& visitor_;
  Table<std::uint32_t> slots_;
  Rows rows_;
  std::vector<Component::Member> open_;
  std::vector<Frame> frames_;
  std::uint64_t states_ = 0;
};

/// Whether a component is one node and each of its rows has a way out.
inline bool is_transient_node(const Component& component) {
  if (component.size() != 1) return false;
  const RowSpan span = component.span(0);
  for (std::uint32_t r = span.first; r < span.last; ++r) {
    const auto leaves = [&](const Edge& edge) { return edge.target != component.node(0); };
    if (std::ranges::none_of(component.rows.edges_of(component.rows.rows[r]), leaves)) return false;
  }
  return true;
}

[[noreturn]] inline void reject_cycle(const Process& process, const Component& component) {
  throw Error("state " + process.name(component.node(component.size() - 1)) +
              " lies on a cycle, which needs a step limit; set Options::steps");
}

}  // namespace probdp::detail
