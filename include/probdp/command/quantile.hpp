// Answers --quantile.
#pragma once

#include "probdp/command/infinities.hpp"
#include "probdp/command/reply.hpp"
#include "probdp/engine/distribution.hpp"

namespace probdp::detail {

/// The same as `reward_histogram`, but a run that can collect no more has its total, even if it
/// never stops.
inline Histogram<std::int64_t> total_histogram(const Problem& problem,
                                               std::optional<std::int64_t> reach) {
  if (problem.steps() || problem.source->has_event()) return reward_histogram(problem, reach);
  if (problem.options.negligible > 0) {
    Histogram<std::int64_t> all = reward_histogram(problem, reach);
    if (compare(all.never, 0) == 0) return all;
    throw Error(
        "some runs never stop, and --negligible hides what they collect; leave it out, or give "
        "--steps");
  }
  Links links;
  std::vector<Node> collecting;
  for_each_reachable_row(problem, [&](Node node, const Rows& rows) {
    for (const Edge& edge : rows.edges) links.emplace_back(edge.target, node);
    if (rows.rows[0].rewards.any()) collecting.push_back(node);
  });
  const Frontier can_collect{.inside = ancestors(std::move(links), std::move(collecting))};
  Problem restricted = problem;
  restricted.frontier = &can_collect;
  return reward_histogram(restricted, reach);
}

/// The payoff where the process stops. Its keys are fractions, so no cut is needed.
inline Histogram<Rational> payoff_histogram(const Problem& problem) {
  const Solution solution = solve(for_stops(problem));
  View view(*problem.source, problem.rules(Question::payoff));
  return group_stops<Rational>(solution, problem.arithmetic, [&](Node state) {
    return std::optional(view.constants().exact(view.payoff(state)));
  });
}

template <class Key>
Reply quantile_reply(const HistogramSource<Key>& source, const Settings& settings,
                     const char* heading) {
  Effort<Key> effort{{.lists = settings.wants_table()}};
  if constexpr (std::same_as<Key, std::int64_t>) {
    if (!effort.lists) effort.reach = tuning.first_cut;  // and then only as far as the quantile
  }
  const Histogram<Key> all = source(effort);
  Histogram<Key> deciding = all;
  const std::optional<Key> found = find_quantile(deciding, source, *settings.quantile, effort);
  Reply reply{text_of(found ? Answer(Rational(*found)) : Infinity{}, settings), deciding.method,
              std::max(all.states, deciding.states)};
  reply.policy_is_proven = deciding.policy_is_proven;
  if (!found) reply.notes.push_back(explain_infinite_quantile(deciding.loop));
  if (settings.inexact() && found) {
    const Rational& key = *found;
    reply.number = denominator(key) == 1
                       ? AnswerText{key.str(), key.str(), key.str()}
                       : text_of(Estimate::of(key, all.arithmetic.bits), settings);
  }
  if (!settings.wants_table()) return reply;
  reply.tight = all.bins_are_known;
  reply.policy_is_proven = reply.policy_is_proven && all.policy_is_proven;
  reply.headings = {heading, "chance"};
  const auto held = share<Histogram<Key>>(all);
  reply.table = {
      .size = all.bins.size(),
      .key = [=](std::size_t i) { return Rational(held->bins[i].first).str(); },
      .number = [=](std::size_t i) { return held->allowing_unknown(held->bins[i].second); }};
  if (all.cut) reply.table = with_last_row(reply.table, "more", all.allowing_unknown(all.later));
  return reply;
}

/// Whether the total is the steps, the rewards or the payoff.
inline Question what_is_totalled(Problem problem) {
  if (problem.question != Question::value) return problem.question;

  problem.engine = problem.usual_engine();
  problem.shortcuts = false;
  const Solution solution = solve(problem);
  require_value(solution.has_value);
  const bool rewards = solution.reward_signs.any();
  if (rewards && solution.payoff_signs.any()) {
    throw Error(
        "this model has both rewards and a payoff; say which quantile with --expect reward or "
        "--expect steps");
  }
  return rewards ? Question::reward : Question::payoff;
}

/// A distribution puts a run that never stops above every value, which is wrong for one that is
/// worth minus infinity.
inline void require_no_endless_loss(const Problem& problem) {
  if (problem.steps()) return;
  const Solution mean = solve(problem);
  if (infinite_sign(mean.value) >= 0) return;
  throw Error("a run can stay for ever at or around state " + in_quotes(mean.loop->state) +
              ", which is worth -inf, and no quantile is found among such runs; give --steps K" +
              (mean.loop->collects ? "" : ", or --expect total"));
}

inline Reply answer_quantile(const AnyModel& model, const Problem& problem,
                             const Settings& settings) {
  require_no_discount(problem);
  const Question what = what_is_totalled(problem);
  if (what == Question::payoff) {
    const auto payoffs = [](const Problem& posed, const std::optional<Rational>& /*reach*/) {
      return payoff_histogram(posed);
    };
    return quantile_reply(histogram_source<Rational>(model, settings.problem, payoffs), settings,
                          "payoff");
  }
  if (problem.question == Question::reward) require_no_endless_loss(problem);
  const auto totals = [&](const auto&... all) {
    if (what == Question::steps) return time_histogram(all...);
    return settings.total ? total_histogram(all...) : reward_histogram(all...);
  };
  return quantile_reply(histogram_source<std::int64_t>(model, settings.problem, totals), settings,
                        what == Question::steps ? "steps" : "reward");
}

}  // namespace probdp::detail
