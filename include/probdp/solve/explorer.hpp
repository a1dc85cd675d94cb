// Breadth-first search over every action: states in the order of the fewest steps to them.
#pragma once

#include "probdp/solve/monitor.hpp"

namespace probdp::detail {

/// Usage: `start()`, then `expand(i)` for each i below `size()` unless `stops(i)`.
class Explorer {
 public:
  static constexpr std::uint32_t no_entry = no_node;

  struct Entry {
    Node state;
    std::uint32_t parent;
    std::int64_t step;
  };

  /// Under `by_step`, and where transitions depend on the step, a state has an entry for each step
  /// at which it is reached. Once there are over `most` entries, no more are made.
  Explorer(View& view, std::optional<std::int64_t> steps, const Options& options,
           bool by_step = false, std::uint64_t most = no_node)
      : view_(view),
        steps_(steps),
        monitor_(options, view, 0),
        by_step_(by_step || view.shape().timed),
        most_(most) {
    if (steps.value_or(0) < 0 || (view.shape().timed && !steps)) {
      throw Error("this model needs a step limit of 0 or more; give steps() or Options::steps");
    }
  }

  std::uint32_t size() const { return static_cast<std::uint32_t>(entries_.size()); }
  Entry operator[](std::uint32_t i) const { return entries_[i]; }
  std::uint64_t states() const { return monitor_.states(); }

  /// The latest entry of a state that has one.
  std::uint32_t entry_of(Node state) const { return latest_.get(state); }

  bool stops(std::uint32_t i) const {
    return view_.absorbing(entries_[i].state) || entries_[i].step == steps_;
  }

  /// These give rows that stay valid until the next call.
  const Rows& start() {
    rows_.clear();
    view_.starts(rows_);
    return reach(no_entry, 0);
  }

  const Rows& read(std::uint32_t i) {
    rows_.clear();
    view_.expand(entries_[i].state, entries_[i].step, rows_);
    return rows_;
  }

  const Rows& expand(std::uint32_t i) {
    read(i);
    return reach(i, entries_[i].step + 1);
  }

  /// The other entry of a state that is listed twice. The first call adds it.
  std::uint32_t repeat(std::uint32_t i) {
    const Entry entry = entries_[i];
    if (latest_.get(entry.state) != i) return latest_.get(entry.state);
    entries_.push_back(entry);
    return size() - 1;
  }

  /// A shortest path from a start.
  std::vector<Node> path_to(std::uint32_t i) const {
    std::vector<Node> path;
    for (; i != no_entry; i = entries_[i].parent) path.push_back(entries_[i].state);
    std::ranges::reverse(path);
    return path;
  }

  /// What the caller holds, to count against the limit on memory.
  std::size_t other_bytes = 0;

 private:
  const Rows& reach(std::uint32_t parent, std::int64_t step) {
    const auto fresh = [&](Node node) {
      std::int64_t& seen = seen_[node];
      if (size() > most_ || (seen != 0 && !(by_step_ && seen <= step))) return false;
      seen = step + 1;
      return true;
    };
    const auto visit = [&](Node state) {
      latest_[state] = size();
      entries_.push_back({state, parent, step});
      if (size() <= most_) monitor_.hold_states(size());
      tick(1);
    };
    for (const Edge& edge : rows_.edges) for_each_fresh_state(view_, edge.target, fresh, visit);
    tick(rows_.edge_count());
    return rows_;
  }

  void tick(std::uint64_t work) {
    monitor_.tick(work,
                  [&] { return entries_.bytes() + seen_.bytes() + latest_.bytes() + other_bytes; });
  }

  View& view_;
  std::optional<std::int64_t> steps_;
  Monitor monitor_;
  bool by_step_;
  std::uint64_t most_;
  Rows rows_;
  Table<std::int64_t> seen_;  // one more than the last step at which a node was reached
  Table<std::uint32_t> latest_;
  Buffer<Entry> entries_;
};

/// Calls `visit(node, rows)` for each node that can be reached and does not stop, whatever the step
/// limit.
void for_each_reachable_node(View& view, Monitor& monitor, auto visit) {
  Rows rows;
  view.starts(rows);
  Table<std::uint8_t> seen;
  std::vector<Node> pending;
  for (std::uint64_t states = 0;;) {
    for (const Edge& edge : rows.edges) {
      if (std::exchange(seen[edge.target], 1) != 0) continue;
      if (!is_sum(edge.target)) monitor.hold_states(++states);
      if (is_sum(edge.target) || !view.stops(edge.target)) pending.push_back(edge.target);
    }
    monitor.tick(rows.edges.size(), [&] { return seen.bytes() + vector_bytes(pending); });
    if (pending.empty()) return;
    rows.clear();
    view.expand(pending.back(), 0, rows);
    visit(pending.back(), rows);
    pending.pop_back();
  }
}

/// For what reading them shows.
inline void read_every_row(View& view, Monitor& monitor) {
  for_each_reachable_node(view, monitor, [](Node /*node*/, const Rows& /*rows*/) {});
}

/// Edges as pairs of where they lead and where they come from.
using Links = std::vector<std::pair<Node, Node>>;

/// Marks the nodes from which one of `pending` can be reached, themselves included.
inline Table<std::uint8_t> ancestors(Links links, std::vector<Node> pending) {
  std::ranges::sort(links);
  Table<std::uint8_t> marks;
  while (!pending.empty()) {
    const Node node = pending.back();
    pending.pop_back();
    if (std::exchange(marks[node], 1) != 0) continue;
    for (auto link = std::ranges::lower_bound(links, std::pair(node, Node{0}));
         link != links.end() && link->first == node; ++link) {
      pending.push_back(link->second);
    }
  }
  return marks;
}

}  // namespace probdp::detail
