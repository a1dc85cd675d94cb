// Ranges without subtraction. A range of states is cut at its most aligned point into two "sum
// nodes", each worth the sum of its states. A sum node has two children: an aligned block of 2^i
// states splits in half, and any other node sheds its smallest aligned block. Ranges share these
// nodes, so a sliding window adds O(1) of them per state, any range O(log width), and a sum passes
// through O(log width) roundings. Solvers see ordinary nodes whose edges have chance 1.
#pragma once

#include <bit>
#include <memory>

#include "probdp/source/range.hpp"

namespace probdp::detail {

class SumNodes {
 public:
  SumNodes();
  SumNodes(const SumNodes&) = delete;
  SumNodes& operator=(const SumNodes&) = delete;
  ~SumNodes();

  void clear();

  /// `run` is wider than 1 and comes from `split_at_alignment` or `children`.
  Node node(const Run& run);

  Run run(Node node) const {
    const Page& page = pages_[(node - first_sum_node) / page_size];
    const std::uint64_t position = page.base + node % page_size;
    if (page.kind == Kind::block) return {page.line, position * page.anchor, page.anchor};
    return {page.line, page.kind == Kind::prefix ? page.anchor : page.anchor - position, position};
  }

  std::array<Run, 2> children(Node node) const;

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
  /// Finds the number of a page.
  struct Index;

  static bool starts_aligned(const Run& run);
  Node number_of(const Page& page);

  std::array<Node, 3> recent_{};  // the last page of each kind
  std::vector<Page> pages_;
  std::unique_ptr<Index> index_;  // null while there are no pages
};

}  // namespace probdp::detail
