// Finds one component of stored rows with no search in depth: the states that a pivot reaches, and
// that reach it (Fleischer, Hendrickson and Pinar). Sweeps read the rows in the order that they lie
// in, which on a large component is several times as quick, and list its states in that order too.
#pragma once

#include "probdp/source/stored_rows.hpp"

namespace probdp::detail {

class SweptComponent {
 public:
  /// Looks for the component that runs from `root` soon get to. It finds none if a few sweeps do
  /// not settle that.
  SweptComponent(const StoredRows& rows, Node size, Node root) : rows_(rows), stages_(size, unmet) {
    const Node pivot = state_after_walk(root);
    stages_[pivot] = met;
    if (!sweep_until_settled([&](Node state) { return expand(state); })) return;
    stages_[pivot] = leads_back;
    if (!sweep_until_settled([&](Node state) { return find_way_back(state); })) return;
    for (const Node state : paced(size)) {
      if (stages_[state] == leads_back) members.push_back(state);
      if (stages_[state] == expanded) beyond.push_back(state);
    }
  }

  Buffer<Node> members;
  /// The other states that those reach.
  Buffer<Node> beyond;

 private:
  enum Stage : std::uint8_t { unmet, met, expanded, leads_back };  // NOLINT(*-use-enum-class)

  /// Runs mostly spend their time in the largest component. The walk keeps out of the ends.
  Node state_after_walk(Node state) const {
    constexpr std::uint64_t steps = 64;
    for (std::uint64_t step = 0; step < steps; ++step) {
      const auto [first, last] = rows_.edges_of(state);
      if (first == last) break;
      const Node to = rows_.target(first + static_cast<Node>(mix(step, state) % (last - first)));
      if (rows_.row_count(to) != 0) state = to;
    }
    return state;
  }

  /// `update(state)` returns whether it changed anything.
  bool sweep_until_settled(std::predicate<Node> auto update) {
    constexpr int most_sweeps = 8;
    const auto size = static_cast<Node>(stages_.size());
    for (int sweep = 0; sweep < most_sweeps; ++sweep) {
      bool has_changed = false;
      for (const Node i : paced(size)) has_changed |= update(sweep % 2 == 0 ? i : size - 1 - i);
      if (!has_changed) return true;
    }
    return false;
  }

  bool expand(Node state) {
    if (stages_[state] != met) return false;
    stages_[state] = expanded;
    for (auto [edge, last] = rows_.edges_of(state); edge < last; ++edge) {
      Stage& target = stages_[rows_.target(edge)];
      target = std::max(target, met);
    }
    return true;
  }

  bool find_way_back(Node state) {
    if (stages_[state] != expanded) return false;
    for (auto [edge, last] = rows_.edges_of(state); edge < last; ++edge) {
      if (stages_[rows_.target(edge)] != leads_back) continue;
      stages_[state] = leads_back;
      return true;
    }
    return false;
  }

  const StoredRows& rows_;
  std::vector<Stage> stages_;
};

}  // namespace probdp::detail
