// Consecutive states, as next.uniform gives them.
#pragma once

#include <bit>

#include "probdp/model/coordinates.hpp"
#include "probdp/source/table.hpp"

namespace probdp::detail {

/// `width` consecutive states along the last axis; `line` stands for the other coordinates.
struct Run {
  Node line = 0;
  Coordinate first = 0;
  std::uint64_t width = 0;

  std::array<Run, 2> split(std::uint64_t left) const {
    return {Run{line, first, left}, Run{line, first + left, width - left}};
  }
  bool is_block() const { return std::has_single_bit(width) && (first & (width - 1)) == 0; }

  /// Two runs that can each be a sum node; needs a width of 2 or more.
  std::array<Run, 2> split_at_alignment() const {
    const Coordinate last = first + width - 1;
    return split((last & ~(std::bit_floor(first ^ last) - 1)) - first);
  }
};

/// The line of the ranges that lie within the flat box. A position on it is the node of a cell.
inline constexpr Node box_line = no_node;

/// A range as a row has it.
struct Range {
  Run run;
  /// The place in it of the state whose row it is; beyond its width if it does not hold that.
  std::uint64_t own_place = ~std::uint64_t{0};
  bool lies_above = false;
};

}  // namespace probdp::detail
