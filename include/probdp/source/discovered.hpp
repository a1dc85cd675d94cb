// Numbers states in the order they are met.
#pragma once

#include <vector>

#include "probdp/model/coordinates.hpp"
#include "probdp/source/buffer.hpp"
#include "probdp/source/hash_index.hpp"
#include "probdp/source/table.hpp"
#include "probdp/source/tile_numbers.hpp"

namespace probdp::detail {

/// Any state.
template <class State>
class HashedStates {
 public:
  std::size_t size() const { return states_.size(); }
  State state(Node number) const { return states_[number]; }
  std::size_t bytes() const { return vector_bytes(states_) + size() * 24 + heap_bytes_; }
  static bool are_scattered() { return true; }

  Node find(const State& state) const { return index_.find(query_for(state)); }

  /// A call costs little beside the lookup, which would otherwise be compiled into every reader.
  [[gnu::noinline]] Node insert(const State& state) {
    const HashIndex::Query query = query_for(state);
    if (const Node known = index_.find(query); known != no_node) return known;
    const auto number = static_cast<Node>(size());
    states_.push_back(state);
    index_.add(number, query.hash);
    heap_bytes_ += state_heap_bytes(state);
    return number;
  }

 private:
  HashIndex::Query query_for(const State& state) const {
    return {static_cast<std::uint32_t>(hash_state(state)), &state, &states_, is_at};
  }
  static bool is_at(const void* state, const void* states, Node number) {
    return *static_cast<const State*>(state) ==
           (*static_cast<const std::vector<State>*>(states))[number];
  }

  std::vector<State> states_;
  HashIndex index_;
  std::size_t heap_bytes_ = 0;
};

/// States of a few integers. Sixteen neighbours share one hashed tile, a cache line of numbers, so
/// the map is small and most lookups hit a tile that was just used.
template <Lattice State>
class TiledStates {
 public:
  std::size_t size() const { return states_.size(); }
  State state(Node number) const { return states_[number]; }
  std::size_t bytes() const {
    return size() * sizeof(State) + tiles_.bytes() + tiles_.size() * 3 * (sizeof(Key) + 8);
  }
  /// Whether most have a tile to themselves, so that each lookup goes to the map.
  bool are_scattered() const { return 2 * size() < 3 * tiles_.size(); }

  Node find(const State& state) const {
    const auto [key, slot] = locate(state);
    const Node tile = numbers_.find(key);
    return tile == no_node ? no_node : tiles_[tile][slot] - 1;
  }

  Node insert(const State& state) {
    const auto [key, slot] = locate(state);
    Recent& recent = recent_[recent_place(key)];
    if (recent.tile == no_node || !all_axes(key, recent.key, std::equal_to())) [[unlikely]] {
      recall(recent, state);
    }
    Node& entry = tiles_[recent.tile][slot];
    if (entry == 0) {
      states_.push_back(state);
      entry = static_cast<Node>(size());
    }
    return entry - 1;
  }

 private:
  using Key = Coordinates<State>;
  using Tile = std::array<Node, 16>;  // each number plus one; 0 is empty

  struct Recent {
    Key key{};
    Node tile = no_node;
  };

  /// Neighbouring tiles never share a place.
  static std::size_t recent_place(const Key& key) {
    std::size_t place = 0;
    all_axes(key, key,
             [&](Coordinate x, Coordinate /*same*/) { return (place = place * 5 + x), true; });
    return place % 64;
  }

  [[gnu::noinline, gnu::flatten]] void recall(Recent& recent, State state) {
    const Key key = locate(state).first;
    const Node tile = numbers_.insert(key);
    if (tile == tiles_.size()) tiles_.push_back({});
    all_axes(recent.key, key, [](Coordinate& x, Coordinate given) { return (x = given), true; });
    recent.tile = tile;
  }

  static std::pair<Key, std::size_t> locate(const State& state) {
    constexpr std::size_t tiled_axes = axes<State> == 1 ? 1 : 2;
    constexpr std::size_t side = tiled_axes == 1 ? 16 : 4;
    Key key = coordinates(state);
    std::size_t slot = 0;
#pragma GCC unroll 2
    for (std::size_t axis = axes<State> - tiled_axes; axis < axes<State>; ++axis) {
      slot = slot * side + key[axis] % side;
      key[axis] /= side;
    }
    return {key, slot};
  }

  Stack<State> states_;
  Buffer<Tile> tiles_;
  TileNumbers<axes<State>> numbers_;
  std::array<Recent, 64> recent_{};
};

template <class State>
concept Tileable =
    NarrowLattice<State> && axes<State> <= most_tiled_axes && (Scalar<State> || !StdHashed<State>);

template <class State>
struct DiscoveredType : std::type_identity<HashedStates<State>> {};
template <Tileable State>
struct DiscoveredType<State> : std::type_identity<TiledStates<State>> {};

template <class State>
using Discovered = typename DiscoveredType<State>::type;

}  // namespace probdp::detail
