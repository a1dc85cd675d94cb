#pragma once

#include "probdp/engine/reward_so_far.hpp"
#include "probdp/engine/totals.hpp"
#include "probdp/number/build.hpp"
#include "probdp/number/wording.hpp"
#include "probdp/solve/explorer.hpp"

namespace probdp::detail {

/// For whether runs stop, and not where.
inline Problem for_ends(const Problem& asked) {
  Problem problem = for_stops(asked);
  problem.whole_table = false;
  return problem;
}

/// Where the process ends with no step limit; nothing if it has too many states to be worth finding
/// out for a list of `reach` steps.
inline std::optional<Solution> ends_if_small(Problem problem, std::int64_t reach) {
  problem.options.max_states =
      static_cast<std::uint64_t>(16 * std::clamp<std::int64_t>(reach, 1 << 14, 1 << 21));
  problem.options.negligible = 0;
  try {
    return solve(for_ends(problem));
  } catch (const LimitError&) {
    return std::nullopt;
  }
}

/// `states` is the size of the process, by which a total shows itself to be endless.
template <class Tracker>
Histogram<std::int64_t> tally_rewards(const Problem& problem, std::int64_t cut,
                                      std::uint64_t states) {
  const Tracker tracker(problem, cut);
  Problem tracking = problem;
  tracking.options.steps = problem.steps();
  tracking.policy = nullptr;
  tracking.frontier = nullptr;
  const auto source =
      source_on(borrow(tracker), quick_readers<Tracker, Readers{.doubles = true, .residues = true}>,
                tracking.options);
  if (problem.source->has_event()) {
    source->add_event([&own = *problem.source, &store = *source->store()](Node pair) {
      return own.is_in_event(store.state(pair).node);
    });
  }
  tracking.source = source;
  bool passed = false;
  Histogram all = group_states<std::int64_t, Tracker>(tracking, [&](auto state) {
    const bool is_beyond = state.total == Tracker::beyond_cut;
    passed = passed || is_beyond;
    return is_beyond ? std::nullopt : std::optional(state.total);
  });
  if (passed) all.cut = cut;
  all.endless = passed && static_cast<std::uint64_t>(cut / tracker.largest_reward()) > states;
  return all;
}

PROBDP_COMPILED_ONCE void require_no_discount(const Problem& problem) {
  if (!problem.source->discount()) return;
  throw Error(
      "a discounted total can take too many values to list; ask for its variance, or leave out the "
      "discount");
}

PROBDP_COMPILED_ONCE Problem for_stops(Problem problem) {
  problem.engine = Engine::push;
  problem.goal = Goal::stops;
  problem.whole_table = problem.lists_chances;
  problem.options.keep_steps = false;
  return problem;
}

PROBDP_COMPILED_ONCE Histogram<std::int64_t> extend_cut(
    std::optional<std::int64_t> reach, double unlisted,
    const std::function<Histogram<std::int64_t>(std::int64_t, double)>& attempt) {
  constexpr double unlimited = std::numeric_limits<double>::infinity();
  if (reach) return attempt(std::max<std::int64_t>(*reach, 1), unlimited);
  for (Histogram all = attempt(tuning.first_cut, unlimited);;) {
    if (!all.cut) return all;
    const auto* later = std::get_if<Estimate>(&all.later);
    // No longer list makes up for the rounding in `never`.
    if (later == nullptr ? all.endless
                         : later->lower - std::get<Estimate>(all.never).upper < unlisted) {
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

PROBDP_COMPILED_ONCE Histogram<std::int64_t> time_histogram(const Problem& asked,
                                                            std::optional<std::int64_t> reach) {
  const std::optional<std::int64_t> limit = asked.steps();
  const std::optional<Solution> ends =
      limit ? std::nullopt : ends_if_small(asked, reach.value_or(0));
  return extend_cut(reach, asked.unlisted, [&](std::int64_t cut, double budget) {
    Problem problem = for_stops(asked);
    problem.goal = Goal::times;
    problem.budget = budget;
    problem.listed_steps = cut = std::min(cut, limit.value_or(cut));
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
    if (solution.met_bounds && solution.running && cut == limit)
      all.bins_are_known = all.bins_are_known && is_known(solution, all.bins.back().second);
    if (ends) std::tie(all.never, all.loop) = std::pair(ends->endless, ends->loop);
    all.endless = ends && all.cut && std::cmp_greater(cut, ends->states);
    return all;
  });
}

PROBDP_COMPILED_ONCE void for_each_reachable_row(
    const Problem& problem, const std::function<void(Node, const Rows&)>& visit) {
  View view(*problem.source, problem.rules(Question::reward));
  Monitor monitor(problem.options, view, 0);
  for_each_reachable_node(view, monitor, visit);
}

PROBDP_COMPILED_ONCE Histogram<std::int64_t> reward_histogram(Problem problem,
                                                              std::optional<std::int64_t> reach) {
  require_no_discount(problem);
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
    const std::string remedy =
        a_step_limit() + worded(", or turn losses into gains with with_reward", "");
    if (problem.source->has_event()) {
      throw Error(
          "the total has values without end and can fall, so it cannot be listed given an event; "
          "set " +
          remedy);
    }
    if (problem.arithmetic.kind != Arithmetic::Kind::floating) {
      throw Error(
          "the total has values without end and can fall, so no exact list of it exists. Use "
          "floating point, which gives one, and any quantile but at a tie or the very end; or "
          "set " +
          remedy);
    }
    problem.options.negligible = problem.unlisted;
    all = tally_rewards<SteadyReward>(problem, no_cut, 0);
    all.may_be_completed = std::get<Estimate>(all.unknown).upper <= problem.unlisted;
    return all;
  }
}

}  // namespace probdp::detail
