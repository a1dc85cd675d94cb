// The PlainModel of a user's model.
#pragma once

#include "probdp/engine/direct/row.hpp"
#include "probdp/space/model_process.hpp"

namespace probdp::detail {

template <class M>
class DirectReader final : public PlainModel {
 public:
  using State = StateOf<M>;

  explicit DirectReader(ModelProcess<M>& process)
      : process_(process), model_(process.model()), store_(*process.store()) {}

  bool read(Node node, PlainRows& rows) override {
    const State state = store_.state(node);
    if (model_.absorbing(state)) return true;
    if constexpr (HasSpace<M>) common &= store_.in_flat_box(node) || process_.in_space(node);
    if (!common) return true;
    if constexpr (HasAction<M>) {
      const std::vector<ActionOf<M>>& actions = process_.actions(state);
      common &= !actions.empty();
      for (const auto& action : actions) read_row(state, action, rows);
    } else {
      read_row(state, {}, rows);
    }
    return false;
  }

  Ball<double> payoff(Node node) override { return payoff_of(store_.state(node)); }

  Ball<double> payoff_of([[maybe_unused]] const State& state) {
    Ball<double> value;
    if constexpr (HasPayoff<M>) {
      const auto given = model_.payoff(state);
      value.mid = direct_amount(given);
      common &= is_direct_amount(value.mid);
      bool exact =
          value.mid == 0 || (std::is_arithmetic_v<decltype(given)> && std::abs(value.mid) < 0x1p53);
      if constexpr (std::same_as<decltype(given), const Ratio> ||
                    std::same_as<decltype(given), const Rational>) {
        exact = exact || given == 1;
      }
      if (!exact) value = Balls<double>::rounded(value.mid, 3);
      process_.note_payoff({value.mid > 0, value.mid < 0, value.mid + 4 * value.rad > 1});
    }
    return value;
  }

 private:
  [[gnu::flatten]] void read_row(const State& state, const ActionOf<M>& action, PlainRows& rows) {
    DirectRewards rewards;
    rewards.add(1, call_reward(model_, state, action, 0));
    const auto take = [&](const State& to, double weight, const auto& reward) {
      rewards.add(weight, reward);
      rows.edges.push_back({store_.insert(to), weight});
    };
    const bool sums_to_one = read_direct_row(process_, state, action, 0, take);
    common &= sums_to_one && rewards.common;
    process_.note_reward(rewards.signs);
    rows.rows.push_back({static_cast<std::uint32_t>(rows.edges.size()), rewards.sum, rewards.size});
  }

  ModelProcess<M>& process_;
  const M& model_;
  StateStore<State>& store_;
};

}  // namespace probdp::detail
