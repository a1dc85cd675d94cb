// Picks the method for one attempt, from what the model declares.
#pragma once

#include "probdp/solve/path_lister.hpp"
#include "probdp/solve/pull_absorbing.hpp"
#include "probdp/solve/pull_steps.hpp"
#include "probdp/solve/push_absorbing.hpp"
#include "probdp/solve/push_steps.hpp"
#include "probdp/solve/stencil/pull.hpp"
#include "probdp/solve/stencil/push.hpp"

namespace probdp::detail {

/// Adds to `sum` the payoff of each arrival, and to `unfinished` those that are not absorbed.
template <Field F>
void pay_arrivals(Job<F>& job, const Values<F>& mass, PairwiseSum<F>& sum,
                  PairwiseSum<F>& unfinished) {
  for (const Node state : mass.states()) {
    sum.add_product(job.number(job.process.payoff(state)), mass[state]);
    if (!job.process.absorbing(state)) unfinished.add(mass[state]);
  }
}

template <Field F>
Arrivals<F> push_arrivals(Job<F>& job, Solution& solution) {
  if (!job.steps) return PushAbsorbing<F>(job).run(solution);
  if (auto arrivals = StencilPush<F>::run(job, solution)) return std::move(*arrivals);
  if constexpr (std::same_as<F, Balls<double>>) {
    if (job.request.direct_push && !job.absolute) {
      solution.method = "push, flat layers";
      if (auto arrivals = job.request.direct_push(*job.steps, job.monitor)) return *arrivals;
    }
  }
  return PushSteps<F>(job).run(solution);
}

template <Field F>
Solution solve_push(Job<F>& job) {
  Solution solution;
  const Arrivals<F> arrivals = push_arrivals(job, solution);
  PairwiseSum<F> sum(job.field);
  PairwiseSum<F> unfinished(job.field);
  sum.add(arrivals.collected);
  pay_arrivals(job, *arrivals.mass, sum, unfinished);
  solution.value =
      arrivals.infinite != 0 ? Infinity{arrivals.infinite} : job.field.answer(sum.total());
  solution.unfinished = job.field.answer(unfinished.total());
  solution.columns = {arrivals.mass};
  return solution;
}

template <Field F>
Solution solve_pull(Job<F>& job) {
  if (!job.steps) return PullAbsorbing<F>(job).run();
  if (std::optional<Solution> solution = StencilPull<F>::run(job)) return std::move(*solution);
  return PullSteps<F>(job).run();
}

template <Field F>
Solution solve_in(const F& field, const Task& task) {
  Job<F> job(task, field);
  return task.request.engine == Engine::push ? solve_push(job) : solve_pull(job);
}

template <Field F>
Solution solve_by_paths(const F& field, const Task& task) {
  Job<F> job(task, field);
  Solution solution;
  solution.value = field.answer(PathLister<F>(job).run());
  solution.method = "every path";
  return solution;
}

#ifdef PROBDP_PREBUILT
extern template Solution solve_in(const Balls<double>&, const Task&);
extern template Solution solve_in(const Balls<long double>&, const Task&);
extern template Solution solve_in(const WideBalls&, const Task&);
extern template Solution solve_in(const Fractions&, const Task&);
extern template Solution solve_in(const Residues&, const Task&);
#endif

}  // namespace probdp::detail
