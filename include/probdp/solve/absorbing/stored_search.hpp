// Finds the components of a model whose rows are stored, last first. It follows the stored edges
// themselves and reads no row, so that states with no cycle can be handed on in batches.
#pragma once

#include <functional>

#include "probdp/graph/tarjan.hpp"
#include "probdp/solve/absorbing/swept_component.hpp"
#include "probdp/solve/monitor.hpp"
#include "probdp/source/stored_rows.hpp"

namespace probdp::detail {

/// Null unless a view's runs follow stored edges alone.
inline const StoredRows* searchable_rows(const View& view) {
  const StoredRows* rows = view.shape().stored_rows;
  return rows != nullptr && rows->has_every_edge() && view.follows_source() ? rows : nullptr;
}

class StoredSearch {
 public:
  struct Visitor {
    /// For states that are each a component, in order.
    std::function<void(std::span<const Node>)> take_each;
    std::function<void(const Members&)> take_cycle;
  };

  /// `marks` has one for each state, and two searches may share them.
  StoredSearch(const StoredRows& rows, std::span<NodeMark> marks, Monitor& monitor, Visitor visitor)
      : rows_(rows), marks_(marks), monitor_(monitor), visitor_(std::move(visitor)) {}

  /// Hands on all that they reach and that is unseen.
  [[gnu::flatten, gnu::noinline]] void search(std::span<const Node> roots) {
    for (const Node root : roots) tarjan_.search(root);
    hand_on();
  }

  /// Before any other search, hands on a large component near `root` and all that it reaches. Its
  /// states are then in their own order, and not each after those that it leads to.
  void take_large_component(Node root) {
    const SweptComponent component(rows_, static_cast<Node>(marks_.size()), root);
    if (component.members.size() <= std::max<std::size_t>(tuning.large_component, 1)) return;
    note_method(Method::swept_component);
    search(component.beyond);
    for (const Node state : component.members) marks_[state] = last_closed;
    opened_ += component.members.size();
    hand_on();
    visitor_.take_cycle({component.members});
  }

  std::size_t bytes() const { return tarjan_.bytes(); }

 private:
  friend Tarjan<StoredSearch>;

  /// Their rows are still in the cache when they are read.
  static constexpr std::size_t longest_batch = 256;

  NodeMark& mark(Node state) const { return marks_[state]; }
  Node target(std::uint32_t edge) const { return rows_.target(edge); }

  std::optional<EdgeRange> open(Node state) {
    if (++opened_ % longest_batch == 0) [[unlikely]] {
      monitor_.tick(longest_batch, [&] { return marks_.size_bytes() + bytes(); });
    }
    const auto [first, last] = rows_.edges_of(state);
    bool waits = false;
    for (std::uint32_t edge = first; edge < last; ++edge)
      waits |= marks_[rows_.target(edge)] < first_closed;
    if (waits) {
      for (std::uint32_t edge = first; edge < last; ++edge) rows_.prefetch(rows_.target(edge));
      return EdgeRange{first, last};
    }
    add_alone(state);
    return std::nullopt;
  }

  void close(const Members& members) {
    if (members.size() == 1) return add_alone(members.nodes[0]);
    hand_on();
    visitor_.take_cycle(members);
  }

  void add_alone(Node state) {
    alone_.push_back(state);
    if (alone_.size() == longest_batch) hand_on();
  }

  [[gnu::noinline]] void hand_on() {
    monitor_.hold_states(opened_);
    if (!alone_.empty()) visitor_.take_each(alone_);
    alone_.clear();
  }

  const StoredRows& rows_;
  std::span<NodeMark> marks_;
  Monitor& monitor_;
  Visitor visitor_;
  Tarjan<StoredSearch> tarjan_{*this};
  Buffer<Node> alone_;
  std::uint64_t opened_ = 0;
};

}  // namespace probdp::detail
