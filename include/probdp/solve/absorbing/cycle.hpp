// A component while it is solved: its equations, who chooses in them, and what is found.
#pragma once

#include "probdp/solve/absorbing/system.hpp"

namespace probdp::detail {

/// Keeps its storage from one component to the next.
template <Field F>
class Cycle {
 public:
  Cycle() = default;
  Cycle(const Cycle&) = delete;
  Cycle& operator=(const Cycle&) = delete;
  ~Cycle() = default;

  System<F> system;
  Sides sides;
  /// With choices, one that leaves for sure, which becomes the best. If some strategy does not
  /// leave, it is infinitely bad.
  Strategy strategy;
  /// In doubles, the greatest radius beyond the exits.
  double widest_beyond = 0;
  /// For visits in doubles. Writes the system's matrix again, with its remainders.
  std::function<void()> sharpen;
  Vector<F> x;

  /// For when the system is to be written anew.
  void clear() {
    system.clear();
    sides.clear();
    has_search_ = false;
    always_leaves_.reset();
  }

  /// On the system, once it is whole.
  GraphSearch& search() {
    if (!std::exchange(has_search_, true)) search_.index();
    return search_;
  }

  bool leaves_whatever_is_chosen() {
    if (!always_leaves_) always_leaves_ = sweep_for_leaving();
    if (!always_leaves_) {
      Flags inside = system.rows_that_stay();
      search().prune(inside);
      always_leaves_ = std::ranges::count(inside, 1) == 0;
    }
    return *always_leaves_;
  }
  /// The same, if that has been found.
  bool is_known_to_leave() const { return always_leaves_.value_or(false); }

  /// The nodes from which a run may leave under these rows keep them, and the rest get none.
  Strategy leaving_part(const Strategy& rows) {
    Flags usable(system.row_count());
    Strategy leaving(system.size(), none);
    for (const Local node : system.nodes()) {
      usable[rows[node]] = 1;
      if (system.facts[rows[node]].leaves) leaving[node] = rows[node];
    }
    search().attract(leaving, usable);
    return leaving;
  }

  std::size_t bytes() const { return sides.bytes() + search_.bytes(); }

 private:
  /// A few sweeps mostly settle it, with no search to set up.
  std::optional<bool> sweep_for_leaving() {
    constexpr int most_sweeps = 4;
    if (std::ranges::all_of(system.facts, [](RowFacts row) { return row.leaves; })) return true;
    const Local size = system.size();
    left_.assign(size, 0);
    const auto row_leaves = [&](Local row) {
      return system.facts[row].leaves ||
             std::ranges::any_of(system.successors(row), [&](Local to) { return left_[to] != 0; });
    };
    Local staying = size;
    for (int sweep = 0; sweep < most_sweeps; ++sweep) {
      const Local before = staying;
      for (const Local i : system.nodes()) {
        const Local node = sweep % 2 == 0 ? i : size - 1 - i;
        if (left_[node] != 0 || !std::ranges::all_of(system.rows(node), row_leaves)) continue;
        left_[node] = 1;
        --staying;
      }
      if (staying == 0 || staying == before) return staying == 0;
    }
    return std::nullopt;
  }

  GraphSearch search_{system};
  bool has_search_ = false;
  std::optional<bool> always_leaves_;
  Flags left_;
};

}  // namespace probdp::detail
