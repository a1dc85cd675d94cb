#pragma once

#include <array>
#include <memory>

#include "probdp/model/coordinates.hpp"
#include "probdp/source/table.hpp"

namespace probdp::detail {

inline constexpr std::size_t most_tiled_axes = 3;

/// Numbers tiles by their coordinates, in the order that they are met. The library has it compiled
/// for each count of axes.
template <std::size_t Axes>
class TileNumbers {
 public:
  using Key = std::array<Coordinate, Axes>;

  TileNumbers();
  TileNumbers(TileNumbers&& other) noexcept;
  TileNumbers& operator=(TileNumbers&& other) noexcept;
  ~TileNumbers();

  /// `no_node` if it has no number.
  Node find(const Key& key) const;
  Node insert(const Key& key);

 private:
  struct Map;
  std::unique_ptr<Map> map_;  // null while it is empty
};

}  // namespace probdp::detail
