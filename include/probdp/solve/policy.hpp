// From a policy that is best as far as floating point shows, to one that is proven best. Bounds
// cannot tell a tie from a near one, so what they leave in doubt is settled in fractions.
#pragma once

#include "probdp/solve/floating.hpp"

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
bool bounds_prove(AttemptsType auto& attempts, const Policy& policy) {
  if (fast_math_in_program) return false;
  const auto follow = [&](Task& task) {
    task.fixed = &policy;
    task.wants_proof = true;
    if (task.steps) {
      Rows starts;
      task.process.starts(starts);
      const TimedPlan reached(task, starts);
    } else {
      read_every_row(task);
    }
    return Solution();
  };
  try {
    if (has_doubt(policy)) attempts.with_task(follow);
  } catch (const Doubt&) {
    return false;
  }
  note_method(Method::policy_by_bounds);
  return true;
}

/// Replaces the decisions with those made in fractions, unless that takes more than `work`.
bool decide_exactly(AttemptsType auto& attempts, Policy& policy, double work) {
  Policy exact;
  try {
    exact = attempts.run_within(Fractions(), work).policy;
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
bool decide_more_closely(AttemptsType auto& attempts, Policy& policy, double work) {
  const long bits = std::max(policy_proof_bits, 2 * attempts.request().arithmetic.bits);
  try {
    Policy closer = attempts.run_within(WideBalls(bits), work).policy;
    if (!bounds_prove(attempts, closer)) return false;
    policy = std::move(closer);
    return true;
  } catch (const LimitError&) {
    return false;
  } catch (const NeedsPrecision&) {
    return false;
  }
}

/// For a pull with choices in floating point.
void settle_doubts(AttemptsType auto& attempts, Solution& solution) {
  Policy& policy = solution.policy;
  if (solution.has_frontier || solution.cut_short) {  // not all that an action leads to was read
    solution.policy_is_proven = false;
  } else if (attempts.request().proves_policy) {
    solution.policy_is_proven = bounds_prove(attempts, policy) ||
                                decide_exactly(attempts, policy, tuning.followed_policy_work) ||
                                decide_more_closely(attempts, policy, tuning.followed_policy_work);
  } else if (solution.states <= tuning.most_listed_policy_states && has_doubt(policy)) {
    decide_exactly(attempts, policy, tuning.listed_policy_work);
  }
}

}  // namespace probdp::detail
