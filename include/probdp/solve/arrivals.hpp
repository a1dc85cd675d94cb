#pragma once

#include "probdp/solve/job.hpp"

namespace probdp::detail {

/// Turns where a push ends into its solution. For a goal other than the value, the table is the
/// answer and the value is its total, by which its accuracy is judged.
template <Field F>
void settle_arrivals(Job<F>& job, const Arrivals<F>& arrivals, Solution& solution) {
  const Goal goal = job.request.goal;
  const Values<F>& mass = *arrivals.mass;
  PairwiseSum<F> paid(job.field);
  PairwiseSum<F> total(job.field);
  PairwiseSum<F> unfinished(job.field);
  PairwiseSum<F> dropped(job.field);
  paid.add(arrivals.collected);
  unfinished.add(arrivals.running);
  dropped.add(arrivals.dropped);
  for (const Node state : mass.states()) {
    total.add(mass[state]);
    if (goal == Goal::times || goal == Goal::visits) continue;
    paid.add_product(job.payoff(state), mass[state]);
    if (job.process.beyond_frontier(state)) {
      dropped.add(mass[state]);
      arrivals.mass->erase(state);
    } else if (!job.process.absorbing(state)) {
      unfinished.add(mass[state]);
    }
  }
  solution.total = job.field.answer(total.total());
  solution.value = goal == Goal::value ? job.field.answer(paid.total()) : solution.total;
  if (arrivals.flushed) solution.accuracy.missing = most_flushed();
  if (goal == Goal::value && arrivals.infinite != 0) solution.value = Infinity{arrivals.infinite};
  if (goal == Goal::long_run) solution.mean_payoff = job.field.answer(paid.total());
  solution.unfinished = job.field.answer(unfinished.total());
  solution.endless = job.field.answer(arrivals.endless);
  solution.dropped = job.field.answer(dropped.total());
  solution.columns = {arrivals.mass};
}

}  // namespace probdp::detail
