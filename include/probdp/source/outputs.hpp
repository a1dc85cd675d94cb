// What a model's quick reader drives to store rows, or to mark where they lead.
#pragma once

#include "probdp/source/view.hpp"

namespace probdp::detail {

/// The Row of an Output is of one of three kinds: it stores all as it is; or it has a `sum` for
/// rewards to join, and takes no faint row; or it takes no numbers.
template <class Row>
concept SummingRow = requires(Row& row) { row.sum; };
template <class Row>
concept StoringRow = requires(Row& row) { row.reward; };

/// One that can take the value of a state as it is, for a sure step with no reward.
template <class Row>
concept CopyingRow = requires(Row& row) { row.copy_value(no_node); };

template <class Row, class Weight>
void give_edge(Row& row, Node target, Weight chance, [[maybe_unused]] Weight reward) {
  if constexpr (StoringRow<Row>) {
    row.add_edge(target, chance, reward);
  } else {
    row.add_edge(target, chance);
    if constexpr (SummingRow<Row>) {
      if (reward != Weight{}) row.sum.add_reward(chance, reward);
    }
  }
}

/// `signs` are of the row's own reward, if it has one, and of those of its edges.
template <class Row, class Weight>
void give_reward([[maybe_unused]] Row& row, [[maybe_unused]] std::optional<Weight> reward,
                 [[maybe_unused]] Signs signs) {
  if constexpr (StoringRow<Row>) {
    row.reward = reward.value_or(Weight{});
    row.rewards = signs;
  } else if constexpr (SummingRow<Row>) {
    if (reward) row.sum.add(*reward);
    row.rewards = signs;
  }
}

template <class Weight>
class RowWriter {
 public:
  RowWriter(RowsOf<Weight>& rows, View& view) : rows_(rows), view_(view) {}

  /// It keeps rewards apart, and may be faint.
  struct Row {
    RowsOf<Weight>& rows;
    View& view;
    Weight reward{};
    Signs rewards = {};
    bool faint = false;
    Roundings blur = {};

    void add_roundings(Roundings more) { blur = more; }

    void add_edge(Node target, Weight chance, Weight its_reward = {}) {
      rows.add_edge(target, chance, its_reward);
    }
    void add_range(const Range& range, Weight chance) {
      if (rows.keeps_ranges_whole && range.own_place >= range.run.width) {
        rows.add_whole_range(range.run, chance);
      } else {
        cut_range(rows, view, range, chance);
      }
    }
    /// Divides the chances.
    void rescale([[maybe_unused]] double sum) {
      if constexpr (std::same_as<Weight, double>) {
        for (std::size_t e = rows.rows.empty() ? 0 : rows.rows.back().last; e < rows.edges.size();
             ++e)
          rows.edges[e].chance /= sum;
      }
    }
  };

  static bool skips(Node /*node*/) { return false; }
  void stop(Node /*state*/) { rows_.ends.push_back(row_count_); }
  static void begin_node(Node /*node*/, std::optional<bool> /*maximizes*/) {}
  Row begin_row() { return {rows_, view_}; }
  void end_row(const Row& row) {
    const std::uint32_t first = std::exchange(edge_count_, rows_.edge_count());
    rows_.rows.push_back(
        {first, edge_count_, row.reward, row.rewards, row.faint, row.blur.compact()});
    ++row_count_;
  }
  bool end_node() {
    rows_.ends.push_back(taken_rows_ = row_count_);
    return true;
  }
  void abandon_node() { rows_.truncate(taken_rows_); }
  bool is_full() const { return edge_count_ >= most_edges_; }
  static void end_batch() {}

 private:
  /// A batch ends once it has so many edges, and still fits the level-1 cache.
  static constexpr std::uint64_t batch_edges = 1024;

  /// It takes a copy, so that a reader's own range can stay in registers.
  [[gnu::noinline, gnu::cold]] static void cut_range(RowsOf<Weight>& rows, View& view, Range range,
                                                     Weight chance) {
    view.add_range(rows, range, chance);
  }

  RowsOf<Weight>& rows_;
  View& view_;
  std::uint32_t row_count_ = rows_.size();
  std::uint32_t taken_rows_ = row_count_;
  std::uint32_t edge_count_ = rows_.edge_count();
  /// Beyond half of what can be numbered, rows are left to the exact reader, which checks that.
  std::uint64_t most_edges_ = std::min<std::uint64_t>(edge_count_ + batch_edges, first_sum_node);
};

class Marker {
 public:
  Marker(Marking& marking, View& view) : marking_(marking), view_(view) {}

  struct Row {
    Marker& owner;
    std::uint32_t edges = 0;

    void add_edge(Node target, auto /*chance*/) {
      ++edges;
      if (owner.seen_.insert(target)) owner.marking_.queue.push_back(target);
    }
    void add_range(const Run& run, bool /*chance*/) { owner.view_.mark(run, owner.marking_); }
  };

  static bool skips(Node /*node*/) { return false; }
  void stop(Node state) { marking_.stops.push_back(state); }
  static void begin_node(Node /*node*/, std::optional<bool> /*maximizes*/) {}
  Row begin_row() { return {*this}; }
  void end_row(const Row& row) { edges_ += row.edges; }
  static bool end_node() { return true; }
  static void abandon_node() {}
  bool is_full() const { return edges_ > batch_edges; }
  static void end_batch() {}

 private:
  static constexpr std::uint64_t batch_edges = 8192;

  Marking& marking_;
  View& view_;
  StateSet::Inserter seen_{marking_.seen};
  std::uint64_t edges_ = 0;
};

}  // namespace probdp::detail
