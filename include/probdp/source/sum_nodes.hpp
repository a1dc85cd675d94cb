// Ranges without subtraction. A range of states is cut at its most aligned point into two "sum
// nodes", each worth the sum of its states. A sum node has two children: an aligned block of 2^i
// states splits in half, and any other node sheds its smallest aligned block. Ranges share these
// nodes, so a sliding window adds O(1) of them per state, any range O(log width), and a sum passes
// through O(log width) roundings. Solvers see ordinary nodes whose edges have chance 1.
#pragma once

#include <bit>
#include <boost/unordered/unordered_flat_map.hpp>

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

class SumNodes {
 public:
  /// `run` is wider than 1 and comes from `split_at_alignment` or `children`.
  Node node(const Run& run) {
    Page page{.line = run.line};
    std::uint64_t position = run.width;
    if (run.is_block()) {
      page.anchor = run.width;
      position = run.first >> std::countr_zero(run.width);
    } else {
      page.kind = starts_aligned(run) ? Kind::prefix : Kind::suffix;
      page.anchor = page.kind == Kind::prefix ? run.first : run.first + run.width;
    }
    page.base = position - position % page_size;
    Node& recent = recent_.at(underlying(page.kind));
    if (recent >= pages_.size() || pages_[recent] != page) recent = number_of(page);
    return first_sum_node + static_cast<Node>(recent * page_size + position % page_size);
  }

  Run run(Node node) const {
    const Page& page = pages_[(node - first_sum_node) / page_size];
    const std::uint64_t position = page.base + node % page_size;
    if (page.kind == Kind::block) return {page.line, position * page.anchor, page.anchor};
    return {page.line, page.kind == Kind::prefix ? page.anchor : page.anchor - position, position};
  }

  std::array<Run, 2> children(Node node) const {
    const Run whole = run(node);
    if (whole.is_block()) return whole.split(whole.width / 2);
    const std::uint64_t smallest = whole.width & (0 - whole.width);
    return whole.split(starts_aligned(whole) ? whole.width - smallest : smallest);
  }

  /// Below `ranks`, and higher for a node than for its children.
  static constexpr std::size_t ranks = 129;
  std::size_t rank(Node node) const {
    const std::uint64_t width = run(node).width;
    return static_cast<std::size_t>(std::has_single_bit(width) ? std::countr_zero(width)
                                                               : 64 + std::popcount(width));
  }

  std::size_t bytes() const { return 2 * vector_bytes(pages_); }

 private:
  static constexpr std::uint64_t page_size = 32;
  enum class Kind : std::uint8_t { block, prefix, suffix };

  /// Blocks of one width at consecutive places, or runs of consecutive widths that share one end.
  struct Page {
    Kind kind = Kind::block;
    Node line = 0;
    std::uint64_t anchor = 0;
    std::uint64_t base = 0;

    bool operator==(const Page&) const = default;
  };
  struct Hash {
    using is_avalanching = void;
    std::size_t operator()(const Page& page) const {
      return mix(mix(page.anchor, page.line * 4ULL + underlying(page.kind)), page.base);
    }
  };

  static bool starts_aligned(const Run& run) {
    return (run.first & (std::bit_ceil(run.width) - 1)) == 0;
  }

  Node number_of(const Page& page) {
    const auto [place, fresh] = numbers_.try_emplace(page, static_cast<Node>(pages_.size()));
    if (fresh) {
      if ((pages_.size() + 2) * page_size > first_sum_node) {
        throw LimitError("the ranges need over 2^31 partial sums; use a smaller model");
      }
      pages_.push_back(page);
    }
    return place->second;
  }

  std::array<Node, 3> recent_{};  // the last page of each kind
  std::vector<Page> pages_;
  boost::unordered_flat_map<Page, Node, Hash> numbers_;
};

}  // namespace probdp::detail
