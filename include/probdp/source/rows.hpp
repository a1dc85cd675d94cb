// Transitions as solvers read them. The numbers in them are Weights: doubles, residues, or the Ids
// of exact constants.
#pragma once

#include <optional>
#include <span>

#include "probdp/number/roundings.hpp"
#include "probdp/source/constants.hpp"
#include "probdp/source/range.hpp"

namespace probdp::detail {

/// In doubles, a chance or a reward is within this of the truth, and within half of
/// `Balls<double>::tiny` more if its row is faint.
inline constexpr Roundings weight_roundings(6);

/// A row is faint if it has a smaller chance or reward. In any other, no product with a number that
/// a solver holds can underflow to 0.
inline constexpr double least_clear_chance = 0x1p-100;
inline constexpr double least_clear_reward = 0x1p-700;

/// A number with bounds of its own is further off, which its row counts as more roundings: its
/// blur. Doubles take a relative radius up to this, and leave a wider one to the wider fields.
inline constexpr double widest_blur = 0x1p-24;

template <class Weight>
struct EdgeOf {
  Node target = 0;
  Weight chance{};
};

/// The transitions of one state under one action. Their chances are positive and, counting a range
/// once for each state in it, add up to exactly 1 before any rounding.
template <class Weight>
struct RowOf {
  std::uint32_t first = 0;
  std::uint32_t last = 0;  // one past the end
  Weight reward{};
  Signs rewards = {};  // of this one and those of the edges; a residue could have either sign
  bool faint = false;
  float compact_blur = 0;

  /// In doubles: of any chance and any reward together, beyond `weight_roundings` each.
  Roundings blur() const { return Roundings(compact_blur); }
};

/// A run of rows: all the actions of one state. It is empty where runs stop.
struct RowSpan {
  std::uint32_t first = 0;
  std::uint32_t last = 0;  // one past the end

  std::uint32_t size() const { return last - first; }
};

[[noreturn]] void reject_edge_count();

/// A stack of rows. The default Weight stands for 0.
template <class Weight>
struct RowsOf {
  using Edge = EdgeOf<Weight>;
  using Row = RowOf<Weight>;

  Buffer<Row> rows;
  Buffer<Edge> edges;
  Buffer<Weight> edge_rewards;  // parallel to edges, but ends after the last that has one
  /// Where nodes are read in batches: for each, one past its last row.
  Buffer<std::uint32_t> ends;

  /// If set, a wide range is not cut into sum nodes. It is one edge, and `range_of` its target.
  bool keeps_ranges_whole = false;
  Buffer<Run> ranges;

  /// The latest edge of an otherwise() that got no more than floating point may miss 1 by.
  std::optional<std::uint32_t> dust;

  std::uint32_t size() const { return static_cast<std::uint32_t>(rows.size()); }
  std::uint32_t edge_count() const { return static_cast<std::uint32_t>(edges.size()); }

  /// The rows of the i-th node that was read.
  RowSpan span(std::size_t i) const { return {i == 0 ? 0 : ends[i - 1], ends[i]}; }

  std::span<const Edge> edges_of(const Row& row) const {
    return {edges.begin() + row.first, edges.begin() + row.last};
  }
  std::span<const Edge> edges_of(RowSpan span) const {
    if (span.size() == 0) return {};
    return edges_of(Row{rows[span.first].first, rows[span.last - 1].last});
  }

  bool is_whole_range(Node target) const { return is_sum(target) && keeps_ranges_whole; }
  const Run& range_of(Node target) const { return ranges[target - first_sum_node]; }

  Weight edge_reward(std::size_t edge) const {
    return edge < edge_rewards.size() ? edge_rewards[edge] : Weight{};
  }

  /// Calls `visit(edge, reward)` for the edges of `row` that carry a reward.
  void for_each_edge_reward(const Row& row, auto visit) const {
    for (std::size_t e = row.first; e < edge_rewards.size() && e < row.last; ++e) {
      if (edge_rewards[e] != Weight{}) visit(edges[e], edge_rewards[e]);
    }
  }

  void add_edge(Node target, Weight chance, Weight reward = {}) {
    edges.push_back({target, chance});
    if (reward == Weight{}) return;
    edge_rewards.resize(edges.size());
    edge_rewards.back() = reward;
  }

  void add_whole_range(const Run& run, Weight chance) {
    add_edge(first_sum_node + static_cast<Node>(ranges.size()), chance);
    ranges.push_back(run);
  }

  /// Makes a row of the edges added since the last one.
  void close_row(Weight reward = {}, Signs rewards = {}, bool faint = false, Roundings blur = {}) {
    if (edges.size() >= no_node) reject_edge_count();
    rows.push_back({rows.empty() ? 0 : rows.back().last, edge_count(), reward, rewards, faint,
                    blur.compact()});
  }

  void close_node() { ends.push_back(size()); }

  void truncate(std::uint32_t row_count) {
    rows.shrink(row_count);
    edges.shrink(rows.empty() ? 0 : rows.back().last);
    if (edge_rewards.size() > edges.size()) edge_rewards.shrink(edges.size());
    dust.reset();
  }

  void keep_nodes(std::size_t count) {
    ends.shrink(count);
    truncate(count == 0 ? 0 : ends.back());
  }

  /// Of the last rows, from `first` on, keeps only the one at `kept`.
  void keep_only(std::uint32_t first, std::uint32_t kept) {
    Row row = rows[kept];
    const std::uint32_t to = rows[first].first;
    if (edge_rewards.size() > to) edge_rewards.resize(edges.size());
    for (std::uint32_t i = 0; i < row.last - row.first; ++i) {
      edges[to + i] = edges[row.first + i];
      if (to < edge_rewards.size()) edge_rewards[to + i] = edge_rewards[row.first + i];
    }
    row.last -= row.first - to;
    row.first = to;
    rows[first] = row;
    truncate(first + 1);
  }

  void clear() {
    keep_nodes(0);
    ranges.shrink(0);
  }

  std::size_t bytes() const {
    return rows.bytes() + edges.bytes() + edge_rewards.bytes() + ends.bytes() + ranges.bytes();
  }
};

/// With exact constants, which any source gives and any field can take.
using Rows = RowsOf<Id>;
using Row = RowOf<Id>;
using Edge = EdgeOf<Id>;

}  // namespace probdp::detail
