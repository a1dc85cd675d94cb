// A model given an event: each answer is that of the runs which stop in the event, over their
// chance. The methods leave the other runs out, and this divides what they find.
//
// A payoff counts only in the event, which the View sees to. A reward, a visit or a run that is
// still going counts by the chance of the event from there on, which is solved first. Rows keep
// their own chances, so the errors of those solved ones do not compound along a run.
#pragma once

#include <functional>

#include "probdp/solve/problem.hpp"
#include "probdp/solve/solution.hpp"

namespace probdp::detail {

class ImpossibleEvent : public Error {
 public:
  explicit ImpossibleEvent(bool has_step_limit);
};

/// For the chance of the event from each state; at each step too, under `by_step`.
Problem for_event_chances(Problem problem, bool by_step);

/// `attempt` solves a problem in one field, and does not divide.
Solution solve_given(const Problem& problem,
                     const std::function<Solution(const Problem&)>& attempt);

}  // namespace probdp::detail
