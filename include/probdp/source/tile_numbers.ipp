#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "probdp/source/tile_numbers.hpp"

namespace probdp::detail {

template <std::size_t Axes>
struct TileNumbers<Axes>::Map {
  struct Hash {
    using is_avalanching = void;
    std::size_t operator()(const Key& key) const { return hash_state(key); }
  };
  /// An array's own == calls memcmp, which is slower.
  struct Equal {
    bool operator()(const Key& a, const Key& b) const { return all_axes(a, b, std::equal_to()); }
  };

  boost::unordered_flat_map<Key, Node, Hash, Equal> numbers;
};

template <std::size_t Axes>
TileNumbers<Axes>::TileNumbers() = default;

template <std::size_t Axes>
TileNumbers<Axes>::TileNumbers(TileNumbers&& other) noexcept = default;

template <std::size_t Axes>
TileNumbers<Axes>& TileNumbers<Axes>::operator=(TileNumbers&& other) noexcept = default;

template <std::size_t Axes>
TileNumbers<Axes>::~TileNumbers() = default;

template <std::size_t Axes>
Node TileNumbers<Axes>::find(const Key& key) const {
  if (!map_) return no_node;
  const auto place = map_->numbers.find(key);
  return place == map_->numbers.end() ? no_node : place->second;
}

template <std::size_t Axes>
[[gnu::flatten]] Node TileNumbers<Axes>::insert(const Key& key) {
  if (!map_) map_ = std::make_unique<Map>();
  return map_->numbers.try_emplace(key, static_cast<Node>(map_->numbers.size())).first->second;
}

}  // namespace probdp::detail
