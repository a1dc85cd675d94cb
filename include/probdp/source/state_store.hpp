// Gives each state a Node: its cell if a flat box holds it, else a number as it is discovered.
#pragma once

#include <optional>
#include <span>

#include "probdp/model/box.hpp"
#include "probdp/source/discovered.hpp"

namespace probdp::detail {

/// Row-major numbering of the cells of a box.
template <class State>
struct BoxCells {
  static constexpr std::uint64_t count = 0;
};

template <Lattice State>
struct BoxCells<State> {
  Coordinates<State> first{};
  Coordinates<State> extent{};
  Coordinates<State> reciprocal{};  // 2^64 over the extent, rounded up; 0 for an extent of 1
  std::uint64_t count = 0;          // saturates

  BoxCells() = default;
  explicit BoxCells(const Box<State>& box) : first(coordinates(box.first)) {
    if (!NarrowLattice<State> || !box.contains(box.first)) return;
    const Coordinates<State> last = coordinates(box.last);
    count = 1;
    for (std::size_t axis = 0; axis < axes<State>; ++axis) {
      extent[axis] = last[axis] - first[axis] + 1;
      if (extent[axis] == 0 || __builtin_mul_overflow(count, extent[axis], &count)) count = ~0ULL;
      if (extent[axis] > 1) reciprocal[axis] = ~0ULL / extent[axis] + 1;
    }
  }

  /// False for a state outside the box.
  bool find(const State& state, std::uint64_t& cell) const {
    const Coordinates<State> at = coordinates(state);
    cell = 0;
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return ((cell = cell * extent[I] + (at[I] - first[I]), at[I] - first[I] < extent[I]) && ...);
    }(std::make_index_sequence<axes<State>>());
  }

  /// The product with the reciprocal is the exact quotient for any Node (Lemire, Kaser and Kurz).
  State state(Node cell) const {
    Coordinates<State> at = first;
    std::uint64_t rest = cell;
#pragma GCC unroll 8
    for (std::size_t axis = axes<State> - 1; axis > 0; --axis) {
      if (reciprocal[axis] == 0) continue;
      const auto quotient = static_cast<std::uint64_t>(UInt128{rest} * reciprocal[axis] >> 64U);
      at[axis] += rest - quotient * extent[axis];
      rest = quotient;
    }
    at[0] += rest;
    return from_coordinates<State>(at);
  }
};

[[noreturn]] void reject_state_count();

template <class State>
class StateStore {
 public:
  explicit StateStore(const BoxCells<State>& cells = {}) : cells_(cells) {}

  const BoxCells<State>& cells() const { return cells_; }
  bool in_flat_box(Node node) const { return node < cells_.count; }
  std::size_t discovered() const { return discovered_.size(); }
  bool has_scattered_states() const { return discovered_.are_scattered(); }
  std::size_t bytes() const { return discovered_.bytes(); }

  Node insert(const State& state) {
    const Node cell = cell_of(state);
    if (cell != no_node) return cell;
    return discover_quickly(state);
  }

  /// For a state outside the flat box.
  Node discover(const State& state) {
    const Node node = base() + discovered_.insert(state);
    if (is_sum(node)) reject_state_count();
    return node;
  }

  /// The same, where a box holds most states. It keeps the readers small.
  [[gnu::noinline, gnu::cold]] Node discover_apart(State state) { return discover_quickly(state); }

  State discovered_state(Node node) const { return discovered_.state(node - base()); }

  /// `no_node` for a state that was never inserted and is not in the flat box.
  Node find(const State& state) const {
    if (const Node cell = cell_of(state); cell != no_node) return cell;
    const Node number = discovered_.find(state);
    return number == no_node ? no_node : number + base();
  }

  State state(Node node) const {
    if constexpr (Lattice<State>) {
      if (in_flat_box(node)) return cells_.state(node);
    }
    return discovered_state(node);
  }

  /// Forgets every discovered state but these, which get new numbers.
  void retain(std::span<Node> nodes) {
    Discovered<State> kept;
    for (Node& node : nodes) {
      if (node >= base()) node = base() + kept.insert(discovered_.state(node - base()));
    }
    discovered_ = std::move(kept);
  }

 private:
  /// A cold function is compiled for size, so the work is done in another.
  [[gnu::noinline, gnu::flatten, gnu::hot]] Node discover_quickly(const State& state) {
    return discover(state);
  }

  /// Of the first discovered state. The node before it is the sink.
  Node base() const { return static_cast<Node>(cells_.count) + 1; }

  Node cell_of([[maybe_unused]] const State& state) const {
    if constexpr (Lattice<State>) {
      if (std::uint64_t cell = 0; cells_.find(state, cell)) return static_cast<Node>(cell);
    }
    return no_node;
  }

  BoxCells<State> cells_;
  Discovered<State> discovered_;
};

}  // namespace probdp::detail
