// The histograms of the stopping time and of the total reward. Either may have values without end,
// so each is listed up to a cut, which doubles until little or nothing lies beyond it.
#pragma once

#include "probdp/engine/histogram.hpp"
#include "probdp/solve/explorer.hpp"

namespace probdp::detail {

/// For the chance of stopping in each state.
template <ProblemType P>
P for_stops(P problem) {
  problem.engine = Engine::push;
  problem.goal = Goal::stops;
  problem.whole_table = problem.lists_chances;
  return problem;
}

/// For whether runs stop, and not where.
template <ProblemType P>
P for_ends(const P& asked) {
  P problem = for_stops(asked);
  problem.whole_table = false;
  return problem;
}

/// Calls `attempt(cut, budget)` with the cut `reach` or, with none, until enough is listed.
Histogram<std::int64_t> extend_cut(std::optional<std::int64_t> reach, double unlisted,
                                   auto attempt) {
  constexpr double unlimited = std::numeric_limits<double>::infinity();
  if (reach) return attempt(std::max<std::int64_t>(*reach, 1), unlimited);
  for (Histogram all = attempt(tuning.first_cut, unlimited);;) {
    if (!all.cut) return all;
    const auto* later = std::get_if<Estimate>(&all.later);
    // No longer list makes up for the rounding in `never`.
    if (later == nullptr ? all.endless
                         : later->value - std::get<Estimate>(all.never).upper < unlisted) {
      return all;
    }
    // Beyond this work a longer list is not worth the wait; a question may still ask for one.
    constexpr double budget = 2e7;
    try {
      Histogram longer = attempt(2 * *all.cut, budget);
      if (all.bins_are_known && !longer.bins_are_known) return all;
      all = std::move(longer);
    } catch (const LimitError&) {
      return all;
    }
  }
}

/// Where the process ends with no step limit; nothing if it has too many states to be worth finding
/// out for a list of `reach` steps.
std::optional<Solution> ends_if_small(ProblemType auto problem, std::int64_t reach) {
  problem.options.max_states =
      static_cast<std::uint64_t>(16 * std::clamp<std::int64_t>(reach, 1 << 14, 1 << 21));
  problem.options.negligible = 0;
  try {
    return solve(for_ends(problem));
  } catch (const LimitError&) {
    return std::nullopt;
  }
}

Histogram<std::int64_t> time_histogram(const ProblemType auto& asked,
                                       std::optional<std::int64_t> reach) {
  const std::optional<std::int64_t> limit = asked.steps();
  const std::optional<Solution> ends =
      limit ? std::nullopt : ends_if_small(asked, reach.value_or(0));
  return extend_cut(reach, asked.unlisted, [&](std::int64_t cut, double budget) {
    auto problem = for_stops(asked);
    problem.goal = Goal::times;
    problem.budget = budget;
    problem.options.steps = cut = std::min(cut, limit.value_or(cut));
    if (std::cmp_greater_equal(cut, first_sum_node)) {
      throw LimitError("a stopping time can be listed only below 2^31 steps");
    }
    const Solution solution = solve(problem);
    Histogram<std::int64_t> all(problem.arithmetic);
    for (const Node time : solution.columns[0]->states()) {
      all.bins.emplace_back(time, solution.columns[0]->at(time));
    }
    if (solution.running && cut == limit) {
      if (all.bins.empty() || all.bins.back().first != cut) all.bins.emplace_back(cut, all.later);
      all.bins.back().second = add(all.bins.back().second, solution.unfinished, all.arithmetic);
    } else if (solution.running) {
      all.cut = cut;
      all.later = solution.unfinished;
    }
    all.describe(solution);
    if (ends) std::tie(all.never, all.loop) = std::pair(ends->endless, ends->loop);
    all.endless = ends && all.cut && std::cmp_greater(cut, ends->states);
    return all;
  });
}

/// A process together with the reward collected so far. It stops once that passes the cut in size.
class RewardSoFar {
 public:
  struct State {
    std::int64_t total;
    Node node;
    bool operator==(const State&) const = default;
  };

  RewardSoFar(const Problem& problem, std::int64_t cut)
      : view_(*problem.source, problem.rules(Question::reward)),
        policy_is_proven_(problem.policy_is_proven),
        cut_(cut) {}

  void starts(auto& next) const {
    rows_.clear();
    view_.starts(rows_);
    follow({0, no_node}, rows_.rows[0], next);
  }
  bool absorbing(State s) const { return s.node == no_node || view_.absorbing(s.node); }
  std::string name(State s) const { return view_.name(s.node); }
  std::int64_t largest_reward() const { return largest_; }

 protected:
  void step_from(State s, std::int64_t step, auto& next) const {
    rows_.clear();
    view_.expand(s.node, step, rows_);
    follow(s, rows_.rows[0], next);
  }

 private:
  static constexpr std::int64_t largest_whole = std::int64_t{1} << 50;

  std::int64_t plus(State from, const Row& row, std::size_t edge) const {
    const Constants& constants = view_.constants();
    const Id extra = rows_.edge_reward(edge);
    if (row.reward == Constants::zero && extra == Constants::zero) return from.total;
    const std::int64_t whole =
        is_whole(row.reward) && is_whole(extra)
            ? constants[row.reward].whole(0) + constants[extra].whole(0)
            : whole_reward(from, constants.exact(row.reward) + constants.exact(extra));
    largest_ = std::max(largest_, std::abs(whole));
    return checked_sum<std::int64_t>(from.total, whole);
  }

  /// As it is written, and small enough to add.
  bool is_whole(Id id) const {
    const Constant& x = view_.constants()[id];
    return x.kind == Constant::Kind::ratio && x.whole(1) == 1 &&
           std::abs(x.whole(0)) <= largest_whole / 2;
  }

  std::int64_t whole_reward(State from, const Rational& reward) const {
    if (denominator(reward) != 1 || abs(reward) > largest_whole) {
      throw Error(
          "state " + name(from) + " collects " + brief(reward) +
          (policy_is_proven_ ? "" : " under a policy that is not proven best") +
          ", but the distribution of a total needs whole rewards below 2^50; count in other units");
    }
    return numerator(reward).convert_to<std::int64_t>();
  }

  void follow(State from, const Row& row, auto& next) const {
    const Constants& constants = view_.constants();
    for (std::size_t e = row.first; e < row.last; ++e) {
      const std::int64_t total = plus(from, row, e);
      const Id id = rows_.edges[e].chance;
      const Constant chance = constants[id];
      for_each_state(view_, rows_.edges[e].target, [&](Node node) {
        const State to = std::abs(total) > cut_ ? State{0, no_node} : State{total, node};
        chance.kind == Constant::Kind::ratio ? next(to, Ratio(chance.whole(0), chance.whole(1)))
                                             : next(to, constants.exact(id));
      });
    }
  }

  mutable View view_;
  bool policy_is_proven_;
  std::int64_t cut_;
  mutable Rows rows_;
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

/// Groups where a push stops by `key_of(node)`, which may give nothing for "later".
template <class Key>
Histogram<Key> group_stops(const Solution& solution, const Arithmetic& arithmetic, auto key_of) {
  Histogram<Key> all(arithmetic);
  all.later = all.never = solution.endless;
  std::map<Key, Answer> bins;
  for (const Node node : solution.columns[0]->states()) {
    const std::optional<Key> key = key_of(node);
    Answer& sum =
        key ? bins.try_emplace(*key, zero_in(all.arithmetic.kind)).first->second : all.later;
    sum = add(sum, solution.columns[0]->at(node), all.arithmetic);
  }
  all.bins.assign(bins.begin(), bins.end());
  all.describe(solution);
  return all;
}

/// The same by `key_of(state)`, for a problem on an M.
template <class Key, class M>
Histogram<Key> group_states(const ProblemType auto& problem, auto key_of) {
  const Solution solution = solve(for_stops(problem));
  return group_stops<Key>(solution, problem.arithmetic, [&](Node node) {
    return key_of(source_of<M>(problem).store()->state(node));
  });
}

/// `states` is the size of the process, by which a total shows itself to be endless.
template <class Tracker>
Histogram<std::int64_t> tally_rewards(const ProblemType auto& problem, std::int64_t cut,
                                      std::uint64_t states) {
  const Tracker tracker(problem, cut);
  auto tracking = problem;
  tracking.options.steps = problem.steps();
  tracking.policy = nullptr;
  tracking.frontier = nullptr;
  tracking = posed<QuickSource<Tracker, Readers{.doubles = true, .residues = true}>>(
      borrow(tracker), tracking);
  bool passed = false;
  Histogram all = group_states<std::int64_t, Tracker>(tracking, [&](auto state) {
    passed = passed || state.node == no_node;
    return state.node == no_node ? std::nullopt : std::optional(state.total);
  });
  if (passed) all.cut = cut;
  all.endless = passed && static_cast<std::uint64_t>(cut / tracker.largest_reward()) > states;
  return all;
}

/// Calls `visit(node, rows)` with the one row, rewards and all, of each node that can be reached
/// and is not absorbing. The model is known to be finite.
void for_each_reachable_row(const Problem& problem, auto visit) {
  View view(*problem.source, problem.rules(Question::reward));
  Monitor monitor(problem.options, view, 0);
  for_each_reachable_node(view, monitor, visit);
}

Histogram<std::int64_t> reward_histogram(ProblemType auto problem,
                                         std::optional<std::int64_t> reach) {
  constexpr std::int64_t no_cut = std::numeric_limits<std::int64_t>::max();
  if (problem.steps()) return tally_rewards<TimedReward>(problem, no_cut, 0);
  if (problem.options.negligible > 0) {
    return tally_rewards<SteadyReward>(problem, no_cut, 0);
  }

  // A total beyond the cut stays there only if no reward anywhere is negative, so look at them all.
  const Solution ends = solve(for_ends(problem));
  Signs signs;
  bool counts_steps = true;
  for_each_reachable_row(problem, [&](Node node, const Rows& rows) {
    signs |= rows.rows[0].rewards;
    counts_steps = counts_steps && rows.edge_rewards.empty() &&
                   (is_sum(node) || rows.rows[0].reward == Constants::one);
  });
  if (counts_steps) return time_histogram(problem, reach);  // which needs no pairs
  const auto attempt = [&](std::int64_t cut, double budget) {
    problem.budget = budget;
    Histogram all = tally_rewards<SteadyReward>(problem, cut, ends.states);
    all.never = ends.endless;
    all.loop = ends.loop;
    return all;
  };
  if (!signs.negative) return extend_cut(reach, problem.unlisted, attempt);
  for (std::int64_t cut = tuning.first_cut;; cut *= 2) {
    Histogram all = attempt(cut, problem.budget);
    if (!all.cut) return all;
    if (!all.endless) continue;
    if (problem.arithmetic.kind != Arithmetic::Kind::floating) {
      throw Error(
          "the total has values without end and can fall, so no exact list of it exists. Use "
          "floating point, which gives one, and any quantile but at a tie or the very end; or set "
          "a step limit, or turn losses into gains with with_reward");
    }
    problem.options.negligible = problem.unlisted;
    all = tally_rewards<SteadyReward>(problem, no_cut, 0);
    all.may_be_completed = std::get<Estimate>(all.unknown).upper <= problem.unlisted;
    return all;
  }
}

}  // namespace probdp::detail
