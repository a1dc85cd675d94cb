// The rows of a file in doubles, each divided by its sum.
#pragma once

#include "probdp/file/network.hpp"
#include "probdp/source/stored_rows.hpp"

namespace probdp::detail {

class RowRounder {
 public:
  RowRounder(const Network& network, Query::Ask ask) : network_(network), ask_(ask) {}

  /// Of the states that `wanted` accepts, but for any that has a number too small or too large.
  StoredRows round(std::predicate<Node> auto wanted) {
    network_.reserve(StoredRows::bytes_for(network_.size, network_.links.size()));
    StoredRows rows(network_.size, network_.links.size());
    for (const Node state : paced(network_.size)) {
      is_clear_ = true;
      if (wanted(state))
        network_.for_each_choice(state, [&](Network::Index c) { add_row(state, c, rows); });
      if (!is_clear_) rows.drop_open_state();
      rows.close_state();
    }
    network_.reserve(rows.bytes());
    return rows;
  }

 private:
  [[gnu::noinline]] double exact_sum_of(Network::Index choice) const {
    return network_.sum(choice).rounded();
  }

  /// Within two roundings. Doubles need no exact sum for that, and are all that an array has.
  double sum_of(Network::Index choice) const {
    double sum = 0;
    double lost = 0;
    for (auto i = network_.choices[choice].first; i != 0; i = network_.links[i].next) {
      const Figure& weight = network_.links[i].weight;
      if (!weight.binary) return exact_sum_of(choice);
      lost += add_exactly(sum, Figures::double_in(weight));
    }
    return sum + lost;
  }

  /// A weight takes three roundings, the sum two and the quotient one.
  void add_row(Node state, Network::Index choice, StoredRows& rows) {
    const bool is_sure = network_.choices[choice].first == network_.choices[choice].last;
    const double sum = is_sure ? 1 : sum_of(choice);
    network_.for_each_link(choice, [&](Network::Index i, const Network::Link& link) {
      const double weight = is_sure ? 1 : rounded(link.weight);
      const double chance = weight / sum;
      is_clear_ &= std::isnormal(weight);
      is_clear_ &= chance >= least_clear_chance;
      const Figure* written = network_.link_rewards.find(i);
      rows.add_edge(link.to, chance, written == nullptr ? 0 : reward(*written, {}));
    });
    const double own = asks_for_rewards(ask_) ? reward(network_.state_rewards.get(state),
                                                       network_.choice_rewards.get(choice))
                                              : 0;
    rows.close_row(ask_ == Query::Ask::steps ? 1 : own);
  }

  double rounded(const Figure& x) const {
    if (x.zero()) return 0;
    return x.binary ? Figures::double_in(x) : figures_.rounded(x);
  }

  /// The sum of two.
  double reward(Figure a, Figure b) {
    if (a.zero() && b.zero()) return 0;
    const bool may_cancel = !a.zero() && !b.zero() && a.negative != b.negative;
    const double sum = may_cancel ? nearest_double(figures_.exact(a) + figures_.exact(b))
                                  : rounded(a) + rounded(b);
    is_clear_ = is_clear_ && std::isfinite(sum) && std::abs(sum) >= least_clear_reward;
    return sum;
  }

  const Network& network_;
  const Figures& figures_ = network_.figures;
  Query::Ask ask_;
  bool is_clear_ = true;  // of the state in hand
};

}  // namespace probdp::detail
