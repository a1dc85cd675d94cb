#pragma once

#include "probdp/model/trait.hpp"
#include "probdp/solve/problem.hpp"

namespace probdp::detail {

/// A process together with the reward collected so far. It stops once that passes the cut in size.
/// Under an event it goes on instead, with no total, since where it stops decides whether it
/// counts.
class RewardSoFar {
 public:
  struct State {
    std::int64_t total;
    Node node;
    bool operator==(const State&) const = default;
  };

  static constexpr std::int64_t beyond_cut = std::numeric_limits<std::int64_t>::min();

  RewardSoFar(const Problem& problem, std::int64_t cut)
      : view_(*problem.source, problem.rules(Question::reward)),
        policy_is_proven_(problem.policy_is_proven),
        cut_(cut) {}

  void starts(auto& next) const { offer(first_steps(), next); }
  bool absorbing(State s) const { return s.node == no_node || view_.absorbing(s.node); }
  std::string name(State s) const { return view_.name(s.node); }
  std::int64_t largest_reward() const { return largest_; }

 protected:
  void step_from(State s, std::int64_t step, auto& next) const { offer(steps_from(s, step), next); }

 private:
  struct Step {
    State to;
    Id chance;
  };

  static constexpr std::int64_t largest_whole = std::int64_t{1} << 50;

  std::int64_t plus(State from, const Row& row, std::size_t edge) const {
    const Constants& constants = view_.constants();
    const Id extra = rows_.edge_reward(edge);
    const bool collects = row.reward != Constants::zero || extra != Constants::zero;
    if (!collects || from.total == beyond_cut) return from.total;
    const std::int64_t whole =
        is_whole(row.reward) && is_whole(extra)
            ? constants[row.reward].whole(0) + constants[extra].whole(0)
            : whole_reward(from, constants.exact(row.reward) + constants.exact(extra));
    largest_ = std::max(largest_, std::abs(whole));
    const auto total = checked_sum<std::int64_t>(from.total, whole);
    return total < -cut_ || total > cut_ ? beyond_cut : total;
  }

  /// As it is written, and small enough to add.
  bool is_whole(Id id) const {
    const Constant& x = view_.constants()[id];
    return x.kind == Constant::Kind::ratio && x.whole(1) == 1 &&
           std::abs(x.whole(0)) <= largest_whole / 2;
  }

  std::int64_t whole_reward(State from, const Rational& reward) const {
    if (denominator(reward) != 1 || abs(reward) > largest_whole) {
      throw Error("state " + name(from) + " collects " + with_decimal(reward) +
                  (policy_is_proven_ ? "" : " under a policy that is not proven best") +
                  ", but the distribution of a total needs whole rewards below 2^50; count in "
                  "other units, such as cents");
    }
    return numerator(reward).convert_to<std::int64_t>();
  }

  /// These two give a list that is valid until the next call.
  [[gnu::noinline]] std::span<const Step> first_steps() const {
    rows_.clear();
    view_.starts(rows_);
    return list_steps({0, no_node});
  }
  [[gnu::noinline]] std::span<const Step> steps_from(State s, std::int64_t step) const {
    rows_.clear();
    view_.expand(s.node, step, rows_);
    return list_steps(s);
  }

  std::span<const Step> list_steps(State from) const {
    steps_.clear();
    const Row& row = rows_.rows[0];
    for (std::size_t e = row.first; e < row.last; ++e) {
      const std::int64_t total = plus(from, row, e);
      const Id chance = rows_.edges[e].chance;
      const bool stops = total == beyond_cut && !view_.source().has_event();
      for_each_state(view_, rows_.edges[e].target, [&](Node node) {
        steps_.push_back({{total, stops ? no_node : node}, chance});
      });
    }
    return steps_;
  }

  void offer(std::span<const Step> steps, auto& next) const {
    const Constants& constants = view_.constants();
    for (const auto& [to, id] : steps) {
      const Constant& chance = constants[id];
      if (chance.kind == Constant::Kind::ratio) {
        next(to, Ratio(chance.whole(0), chance.whole(1)));
      } else if (chance.kind == Constant::Kind::bounded) {
        next(to, Chance(constants.bounds(id)));
      } else {
        next(to, constants.exact(id));
      }
    }
  }

  mutable View view_;
  bool policy_is_proven_;
  std::int64_t cut_;
  mutable Rows rows_;
  mutable Buffer<Step> steps_;
  mutable std::int64_t largest_ = 0;
};

struct TimedReward : RewardSoFar {
  using RewardSoFar::RewardSoFar;
  void transitions(State s, std::int64_t step, auto& next) const { step_from(s, step, next); }
};

struct SteadyReward : RewardSoFar {
  using RewardSoFar::RewardSoFar;
  void transitions(State s, auto& next) const { step_from(s, 0, next); }
};

}  // namespace probdp::detail
