// Rows in doubles that a model holds ready, as one from a file does. They reach an Output with no
// call to the model and no check, since both were done when they were stored.
#pragma once

#include "probdp/source/outputs.hpp"
#include "probdp/source/weights.hpp"

namespace probdp::detail {

/// Whether M has `stored_rows()`. It holds of no class derived from M, which may have other rows.
template <class M>
inline constexpr bool stores_rows = false;

/// States are added in order. Each number is within `weight_roundings` of the truth, and no row is
/// faint. A state with no rows here is left to the model.
class StoredRows {
 public:
  /// For so many, at most.
  StoredRows(std::size_t states, std::size_t edges);

  static std::size_t bytes_for(std::size_t states, std::size_t edges) {
    return states * sizeof(Place) + edges * sizeof(Item);
  }
  std::size_t bytes() const {
    return states_.bytes() + edges_.bytes() + rewards_.bytes() + edge_rewards_.bytes();
  }

  void add_edge(Node target, double chance, double reward) {
    edges_.push_back({target, chance});
    least_chance_ = std::min(least_chance_, chance);
    add_amount(edge_rewards_, edges_.size(), reward);
  }
  /// Makes a row of the edges added since the last, of which there must be one.
  void close_row(double reward) {
    edges_.back().target |= ends_row;
    add_amount(rewards_, ++row_count_, reward);
  }
  void close_state() { states_.push_back({row_count_, static_cast<std::uint32_t>(edges_.size())}); }

  /// Takes back the rows added since the last state was closed.
  void drop_open_state();

  /// False if some state that leads elsewhere was left to the model.
  bool has_every_edge() const { return has_every_edge_; }
  /// Those of all the rows of a state: the first, and one past the last.
  std::pair<std::uint32_t, std::uint32_t> edges_of(Node state) const {
    return {states_[state].edge, states_[state + 1].edge};
  }
  Node target(std::uint32_t edge) const { return edges_[edge].target & ~ends_row; }

  std::uint32_t row_count(Node state) const { return states_[state + 1].row - states_[state].row; }

  /// Starts to bring in the edges of a state that will soon be read.
  void prefetch(Node state) const {
    const auto [first, last] = edges_of(state);
    fetch_early(edges_.begin() + first);
    fetch_early(edges_.begin() + last);
  }

  /// For a loop that is at the state `nodes[i]`. The edges are found from a place, which is asked
  /// for earlier still.
  void prefetch_ahead(const auto& nodes, std::size_t i) const {
    constexpr std::size_t ahead = 8;
    if (i + 2 * ahead >= nodes.size()) return;
    fetch_early(states_.begin() + nodes[i + 2 * ahead]);
    if (nodes[i + ahead] + 1 < states_.size()) prefetch(nodes[i + ahead]);
  }

  double least_chance() const { return least_chance_; }

  /// What a question counts.
  struct Counted {
    bool rewards;
    bool steps;
    /// Null unless the Output is a fold that is to take the rows discounted.
    const RowDiscount* discount = nullptr;
  };

  /// Hands each row of a state to an Output that has begun it, and adds to `signs` those of the
  /// rewards.
  template <class Output>
  void drive(Node state, Counted counted, Output& output, Signs& signs) const {
    using OutputRow = decltype(output.begin_row());
    if constexpr (!SummingRow<OutputRow> &&
                  !StoringRow<OutputRow>) {  // it need not tell rows apart
      OutputRow row = output.begin_row();
      for (auto [edge, last] = edges_of(state); edge < last; ++edge)
        row.add_edge(target(edge), true);
      return output.end_row(row);
    }
    const auto [first_row, first_edge] = states_[state];
    const Item* edge = edges_.begin() + first_edge;
    [[maybe_unused]] const double kept =
        counted.discount != nullptr ? counted.discount->goes_on : 1;
    for (std::uint32_t r = first_row; r < states_[state + 1].row; ++r) {
      auto row = output.begin_row();
      Signs own;
      const auto amount = [&](const Buffer<double>& all, std::size_t i) {
        if (i >= all.size() || !counted.rewards) return 0.0;
        own |= signs_of(all[i]);
        return all[i];
      };
      for (bool goes_on = true; goes_on; ++edge) {
        goes_on = (edge->target & ends_row) == 0;
        const Node to = edge->target & ~ends_row;
        const double collected =
            amount(edge_rewards_, static_cast<std::size_t>(edge - edges_.begin()));
        if constexpr (SummingRow<OutputRow>) {
          row.add_edge(to, edge->chance * kept);
          if (collected != 0) row.sum.add_reward(edge->chance, collected);
        } else {
          give_edge(row, to, edge->chance, collected);
        }
      }
      if constexpr (SummingRow<OutputRow>) {
        if (counted.discount != nullptr) {
          row.add_edge(counted.discount->sink, counted.discount->ends);
          row.add_roundings(discount_roundings);
        }
      }
      if (counted.steps) own.positive = true;
      const double reward = counted.steps ? 1 : amount(rewards_, r);
      give_reward(row, std::optional(reward), own);
      signs |= own;
      output.end_row(row);
    }
  }

 private:
  static constexpr Node ends_row = first_sum_node;

  /// Of the first row of a state.
  struct Place {
    std::uint32_t row = 0;
    std::uint32_t edge = 0;
  };
#pragma pack(push, 4)
  struct Item {
    Node target;  // with `ends_row` in the last of a row
    double chance;
  };
#pragma pack(pop)

  /// Makes `x` the last of so many. Zeros at the end are not kept.
  static void add_amount(Buffer<double>& all, std::size_t count, double x) {
    if (x == 0) return;
    all.resize(count);
    all.back() = x;
  }

  Buffer<Place> states_;
  Buffer<Item> edges_;
  Buffer<double> rewards_;       // by row
  Buffer<double> edge_rewards_;  // by edge
  std::uint32_t row_count_ = 0;
  double least_chance_ = 1;
  bool has_every_edge_ = true;
};

}  // namespace probdp::detail
