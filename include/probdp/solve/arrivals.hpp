#pragma once

#include "probdp/solve/context.hpp"

namespace probdp::detail {

/// Where a push ends.
template <Field F>
struct Arrivals {
  explicit Arrivals(const F& field) : mass(std::make_shared<Values<F>>(field)) {}

  std::shared_ptr<Values<F>> mass;  // of the states where the process stops
  typename F::Value collected{};    // the part of the value that is not their payoff
  typename F::Value running{};      // under Goal::times, the mass that has not stopped yet
  typename F::Value endless{};      // the mass that never stops
  typename F::Value dropped{};
  int infinite = 0;
  /// Some mass, under `most_flushed()` in all, was too small to carry and is in no entry.
  bool flushed = false;
};

/// Leaves the mass of the runs that stop in the event. Under a step limit, times and visits were
/// weighed as they came.
template <Field F>
[[gnu::noinline]] void keep_event(Context<F>& context, Values<F>& mass) {
  const Goal goal = context.problem.goal;
  for (const Node state : mass.states()) {
    if (goal == Goal::visits && !context.steps)
      mass.set(state, product(context.field, mass[state], context.event_chance({state})));
    const bool is_of_stops = goal != Goal::times && goal != Goal::visits;
    if (is_of_stops ? !context.source().is_in_event(state) : context.field.is_zero(mass[state]))
      mass.erase(state);
  }
}

/// Turns where a push ends into its solution. For a goal other than the value, the table is the
/// answer and the value is its total, by which its accuracy is judged.
template <Field F>
Solution solution_of(Context<F>& context, const Arrivals<F>& arrivals, std::string method) {
  const Goal goal = context.problem.goal;
  if (context.source().has_event()) keep_event(context, *arrivals.mass);
  const Values<F>& mass = *arrivals.mass;
  PairwiseSum<F> paid(context.field);
  PairwiseSum<F> total(context.field);
  PairwiseSum<F> unfinished(context.field);
  PairwiseSum<F> dropped(context.field);
  paid.add(arrivals.collected);
  unfinished.add(arrivals.running);
  dropped.add(arrivals.dropped);
  for (const Node state : mass.states()) {
    total.add(mass[state]);
    if (goal == Goal::times || goal == Goal::visits) continue;
    paid.add_product(context.payoff(state), mass[state]);
    if (context.view.beyond_frontier(state)) {
      dropped.add(mass[state]);
      arrivals.mass->erase(state);
    } else if (!context.view.absorbing(state)) {
      unfinished.add(mass[state]);
    }
  }
  Solution solution;
  solution.method = std::move(method);
  solution.total = context.field.answer(total.total());
  solution.value = goal == Goal::value ? context.field.answer(paid.total()) : solution.total;
  if (arrivals.flushed) solution.accuracy.missing = most_flushed();
  if (goal == Goal::value && arrivals.infinite != 0) solution.value = Infinity{arrivals.infinite};
  if (goal == Goal::long_run) solution.mean_payoff = context.field.answer(paid.total());
  solution.unfinished = context.field.answer(unfinished.total());
  solution.endless = context.field.answer(arrivals.endless);
  solution.dropped = context.field.answer(dropped.total());
  solution.columns = {arrivals.mass};
  return solution;
}

}  // namespace probdp::detail
