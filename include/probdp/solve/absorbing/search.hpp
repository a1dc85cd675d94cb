// Finds the components of a process as it is discovered, last first. An unfinished node holds only
// the targets that it waits for, and is read again when its component's turn comes.
#pragma once

#include "probdp/graph/tarjan.hpp"
#include "probdp/solve/monitor.hpp"

namespace probdp::detail {

/// A Visitor has
///   waits_of(node)   nothing once it is done with the node; else targets, all unfinished ones
///   among them targets_of(node) the same targets, for a node that it must not finish
///   solve(members)
///   bytes()
/// A MarkTable has `mark(node)`, `mark_of(node)` and `bytes()`, as `NodeMarks` and `Values` do.
template <class MarkTable, class Visitor>
class ComponentSearch {
 public:
  ComponentSearch(Monitor& monitor, MarkTable& marks, Visitor& visitor)
      : monitor_(monitor), marks_(marks), visitor_(visitor) {}

  [[gnu::flatten, gnu::noinline]] void search(Node root) { tarjan_.search(root); }

  /// For a state that the visitor came to by itself.
  void count_state() { monitor_.hold_states(++states_); }

  void tick(std::uint64_t work) {
    monitor_.tick(work, [&] { return bytes(); });
  }

  [[gnu::noinline]] std::size_t bytes() const {
    return visitor_.bytes() + marks_.bytes() + tarjan_.bytes() + targets_.bytes() +
           first_targets_.bytes();
  }

 private:
  friend Tarjan<ComponentSearch>;

  /// A node that holds only some of the targets that it waits for.
  struct Partial {
    Node node;
    std::size_t most_targets;
  };

  NodeMark& mark(Node node) { return marks_.mark(node); }
  Node target(std::uint32_t edge) const { return targets_[edge]; }

  std::optional<EdgeRange> open(Node node) {
    if (!is_sum(node)) count_state();
    const std::optional<std::span<const Node>> waits = visitor_.waits_of(node);
    if (!waits) return std::nullopt;
    first_targets_.push_back(static_cast<std::uint32_t>(targets_.size()));
    return wait_for(node, *waits, tuning.least_waited_targets);
  }

  /// A deep search of dense rows would hold every edge. So once it holds many, a node takes only
  /// some unseen targets, and more each time that it is read again.
  EdgeRange wait_for(Node node, std::span<const Node> waits, std::size_t most) {
    tick(waits.size() + 1);
    const auto first = static_cast<std::uint32_t>(targets_.size());
    if (first < tuning.most_held_edges || waits.size() <= most) {
      for (const Node target : waits) targets_.push_back(target);
    } else {
      hold_back(node, waits, most);
    }
    if (targets_.size() >= no_node) reject_edge_count();
    return {first, static_cast<std::uint32_t>(targets_.size())};
  }

  [[gnu::noinline]] void hold_back(Node node, std::span<const Node> waits, std::size_t most) {
    note_method(Method::held_back_targets);
    // Of the open targets, only the earliest matters.
    const auto slot = [&](Node target) { return marks_.mark_of(target) - 1; };
    targets_.push_back(std::ranges::min(waits, {}, slot));
    std::size_t taken = 0;
    for (const Node target : waits) {
      if (target == node || marks_.mark_of(target) != unseen) continue;
      if (taken++ == most) return partials_.push_back({node, 4 * most});
      targets_.push_back(target);
    }
  }

  std::optional<EdgeRange> more(Node node) {
    if (partials_.empty() || partials_.back().node != node) return std::nullopt;
    return read_again(node);
  }

  [[gnu::noinline]] std::optional<EdgeRange> read_again(Node node) {
    const std::size_t most = partials_.back().most_targets;
    partials_.pop_back();
    return wait_for(node, visitor_.targets_of(node), most);
  }

  void close(const Members& members) {
    const std::size_t before = members.first_slot - 1;
    targets_.shrink(first_targets_[before]);
    first_targets_.shrink(before);
    if (members.size() > 1) {
      targets_.release_spare();
      first_targets_.release_spare();
    }
    visitor_.solve(members);
  }

  Monitor& monitor_;
  MarkTable& marks_;
  Visitor& visitor_;
  Tarjan<ComponentSearch> tarjan_{*this};
  Buffer<Node> targets_;
  Buffer<std::uint32_t> first_targets_;  // by open node
  Buffer<Partial> partials_;
  std::uint64_t states_ = 0;
};

}  // namespace probdp::detail
