// From a policy that is best as far as floating point shows, to one that is proven best. Bounds
// cannot tell a tie from a near one, so what they leave in doubt is settled in fractions.
#pragma once

#include "probdp/solve/explorer.hpp"
#include "probdp/solve/floating.hpp"
#include "probdp/solve/stepped/plans.hpp"

namespace probdp::detail {

/// Enough to part all but true ties, at a few times the cost of the narrowest MPFR number.
inline constexpr long policy_proof_bits = 192;

inline bool has_doubt(const Policy& policy) {
  return std::ranges::any_of(policy, [](const Table<Decision>& decisions) {
    return std::ranges::any_of(decisions.states(),
                               [&](Node state) { return decisions.get(state).doubtful; });
  });
}

/// Whether no run under `policy` meets a decision that the bounds leave in doubt.
inline bool bounds_prove(const Problem& problem, const Policy& policy) {
  if (fast_math_in_program) return false;
  ViewRules rules = problem.rules(problem.question);
  rules.policy = &policy;
  rules.proven_only = true;
  View view(*problem.source, rules);
  Monitor monitor(problem.options, view, 0);
  monitor.set_budget(problem.budget);
  try {
    if (has_doubt(policy)) {
      problem.steps() ? void(TimedPlan(view, monitor, *problem.steps()))
                      : read_every_row(view, monitor);
    }
  } catch (const Doubt&) {
    return false;
  }
  note_method(Method::policy_by_bounds);
  return true;
}

/// Replaces the decisions with those made in fractions, unless that takes more than `work`.
inline bool decide_exactly(const Problem& problem, Policy& policy, double work) {
  Policy exact;
  try {
    exact = solve_in(Fractions(), within_budget(problem, work)).policy;
  } catch (const LimitError&) {
    return false;
  }
  for (std::size_t step = 0; step < std::min(policy.size(), exact.size()); ++step) {
    for (const Node state : exact[step].states()) policy[step][state] = exact[step].get(state);
  }
  note_method(Method::policy_by_fractions);
  return true;
}

/// The same in wider floating point, whose policy counts only if its bounds prove it.
inline bool decide_more_closely(const Problem& problem, Policy& policy, double work) {
  const long bits = std::max(policy_proof_bits, 2 * problem.arithmetic.bits);
  try {
    Policy closer = solve_in(WideBalls(bits), within_budget(problem, work)).policy;
    if (!bounds_prove(problem, closer)) return false;
    policy = std::move(closer);
    return true;
  } catch (const LimitError&) {
    return false;
  } catch (const NeedsPrecision&) {
    return false;
  }
}

/// For a pull with choices in floating point.
inline void settle_doubts(const Problem& problem, Solution& solution) {
  Policy& policy = solution.policy;
  if (solution.has_frontier || solution.cut_short) {  // not all that an action leads to was read
    solution.policy_is_proven = false;
  } else if (problem.proves_policy) {
    solution.policy_is_proven = bounds_prove(problem, policy) ||
                                decide_exactly(problem, policy, tuning.followed_policy_work) ||
                                decide_more_closely(problem, policy, tuning.followed_policy_work);
  } else if (solution.states <= tuning.most_listed_policy_states && !solution.met_bounds &&
             has_doubt(policy)) {
    decide_exactly(problem, policy, tuning.listed_policy_work);
  }
}

}  // namespace probdp::detail
