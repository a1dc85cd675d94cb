#pragma once

#include <optional>
#include <span>
#include <vector>

#include "probdp/space/constants.hpp"

namespace probdp::detail {

struct Edge {
  Node target = 0;
  Id chance = Constants::zero;
};

/// The transitions of one state under one action. Their chances are positive and, counting a sum
/// node once for each state in it, add up to exactly 1.
struct Row {
  std::uint32_t first = 0;
  std::uint32_t last = 0;  // one past the end
  Id reward = Constants::zero;
};

/// A run of rows: all the actions of one state.
struct RowSpan {
  std::uint32_t first = 0;
  std::uint32_t last = 0;  // one past the end

  std::uint32_t size() const { return last - first; }
};

/// A stack of rows.
struct Rows {
  std::vector<Row> rows;
  std::vector<Edge> edges;
  std::vector<Id> edge_rewards;  // parallel to edges, but ends after the last that has one
  /// The latest edge of an otherwise() that got no more than floating point may miss 1 by.
  std::optional<std::uint32_t> dust;

  std::uint32_t size() const { return static_cast<std::uint32_t>(rows.size()); }
  std::uint32_t edge_count() const { return static_cast<std::uint32_t>(edges.size()); }

  std::span<const Edge> edges_of(const Row& row) const {
    return {edges.data() + row.first, row.last - row.first};
  }
  std::span<const Edge> edges_of(RowSpan span) const {
    if (span.size() == 0) return {};
    return edges_of(Row{rows[span.first].first, rows[span.last - 1].last});
  }

  /// Calls `visit(edge, reward)` for the edges of `row` that carry a reward.
  void for_each_edge_reward(const Row& row, auto visit) const {
    for (std::size_t e = row.first; e < row.last && e < edge_rewards.size(); ++e) {
      if (edge_rewards[e] != Constants::zero) visit(edges[e], edge_rewards[e]);
    }
  }

  void add_edge(Node target, Id chance, Id reward = Constants::zero) {
    edges.push_back({target, chance});
    if (reward == Constants::zero) return;
    edge_rewards.resize(edges.size());
    edge_rewards.back() = reward;
  }

  /// Makes a row of the edges added since the last one.
  void close_row(Id reward = Constants::zero) {
    if (edges.size() >= no_node) throw LimitError("over 2^32 transitions would be held at once");
    rows.push_back({rows.empty() ? 0 : rows.back().last, edge_count(), reward});
  }

  void truncate(std::uint32_t row_count) {
    rows.resize(row_count);
    edges.resize(rows.empty() ? 0 : rows.back().last);
    if (edge_rewards.size() > edges.size()) edge_rewards.resize(edges.size());
    dust.reset();
  }
  /// Of the last rows, from `first` on, keeps only the one at `kept`.
  void keep_only(std::uint32_t first, std::uint32_t kept) {
    const Row row = rows[kept];
    const std::uint32_t to = rows[first].first;
    edge_rewards.resize(edge_rewards.size() > to ? edges.size() : edge_rewards.size());
    for (std::uint32_t i = 0; i < row.last - row.first; ++i) {
      edges[to + i] = edges[row.first + i];
      if (to < edge_rewards.size()) edge_rewards[to + i] = edge_rewards[row.first + i];
    }
    rows[first] = {to, to + row.last - row.first, row.reward};
    truncate(first + 1);
  }
  void clear() { truncate(0); }

  std::size_t bytes() const {
    return vector_bytes(rows) + vector_bytes(edges) + vector_bytes(edge_rewards);
  }
};

inline Signs reward_signs(const Constants& constants, const Rows& rows, const Row& row) {
  Signs signs;
  const auto add = [&](Id id) {
    signs |= constants.signs(id);
    if (constants[id].kind == Constant::Kind::residue) signs.negative = true;  // it could be either
  };
  add(row.reward);
  rows.for_each_edge_reward(row, [&](const Edge& /*edge*/, Id id) { add(id); });
  return signs;
}

}  // namespace probdp::detail
