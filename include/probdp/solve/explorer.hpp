// Breadth-first search over every action: states in the order of the fewest steps to them.
#pragma once

#include "probdp/solve/monitor.hpp"

namespace probdp::detail {

/// For code that walks a model without a solve, whose own check would see to this.
void require_usable_limit(const Shape& shape, std::optional<std::int64_t> steps);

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
           bool by_step = false, std::uint64_t most = no_node);

  std::uint32_t size() const { return static_cast<std::uint32_t>(entries_.size()); }
  Entry operator[](std::uint32_t i) const { return entries_[i]; }
  std::uint64_t states() const { return monitor_.states(); }

  /// The latest entry of a state that has one.
  std::uint32_t entry_of(Node state) const { return latest_.get(state); }

  bool stops(std::uint32_t i) const {
    return view_.absorbing(entries_[i].state) || entries_[i].step == steps_;
  }

  /// These give rows that stay valid until the next call.
  const Rows& start();

  /// After `start`, adds every cell of the box.
  void start_everywhere();

  const Rows& read(std::uint32_t i);
  const Rows& expand(std::uint32_t i);

  /// The other entry of a state that is listed twice. The first call adds it.
  std::uint32_t repeat(std::uint32_t i);

  /// A shortest path from a start.
  std::vector<Node> path_to(std::uint32_t i) const;

  /// What the caller holds, to count against the limit on memory.
  std::size_t other_bytes = 0;

 private:
  const Rows& reach(std::uint32_t parent, std::int64_t step);
  void tick(std::uint64_t work);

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
void for_each_reachable_node(View& view, Monitor& monitor,
                             const std::function<void(Node, const Rows&)>& visit);

/// For what reading them shows.
void read_every_row(View& view, Monitor& monitor);

/// Edges as pairs of where they lead and where they come from.
using Links = std::vector<std::pair<Node, Node>>;

/// Marks the nodes from which one of `pending` can be reached, themselves included.
Table<std::uint8_t> ancestors(Links links, std::vector<Node> pending);

}  // namespace probdp::detail
