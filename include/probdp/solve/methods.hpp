// Picks the method for one attempt, from what the model declares.
#pragma once

#include "probdp/solve/count_paths.hpp"
#include "probdp/solve/leap/leap.hpp"
#include "probdp/solve/path_lister.hpp"
#include "probdp/solve/plain/methods.hpp"
#include "probdp/solve/pull_absorbing.hpp"
#include "probdp/solve/pull_steps.hpp"
#include "probdp/solve/push_absorbing.hpp"
#include "probdp/solve/push_steps.hpp"
#include "probdp/solve/stencil/pull.hpp"
#include "probdp/solve/stencil/push.hpp"

namespace probdp::detail {

template <Field F>
Arrivals<F> push_arrivals(Job<F>& job, Solution& solution) {
  if (!job.steps) return PushAbsorbing<F>(job).run(solution);
  const Request& request = job.request;
  if ((request.goal != Goal::value && request.goal != Goal::stops) || job.drops_mass()) {
    return PushSteps<F>(job).run(solution);
  }
  if (auto arrivals = StencilPush<F>::run(job, solution)) return std::move(*arrivals);
  if constexpr (std::same_as<F, Balls<double>>) {
    if (auto arrivals = push_plainly(job, solution)) return std::move(*arrivals);
  }
  return PushSteps<F>(job).run(solution);
}

template <Field F>
Solution solve_pull(Job<F>& job) {
  if (job.request.goal == Goal::variance) {
    return job.steps ? PullSteps<F>(job).run() : PullAbsorbing<F>::variance(job);
  }
  if (auto solution = job.steps ? StencilPull<F>::run(job) : std::nullopt)
    return std::move(*solution);
  if constexpr (std::same_as<F, Balls<double>>) {
    if (auto solution = pull_plainly(job)) return std::move(*solution);
  }
  return job.steps ? PullSteps<F>(job).run() : PullAbsorbing<F>(job).run();
}

template <Field F>
Solution solve_in(const F& field, const Task& task) {
  Job<F> job(task, field);
  if constexpr (!BallField<F>) {
    if (task.request.question == Question::count && !task.steps) return PathCounter<F>(job).run();
  }
  if (std::optional<Solution> solution = leap_if_cheaper(field, job)) return std::move(*solution);
  if (task.request.engine == Engine::pull) return solve_pull(job);
  Solution solution;
  settle_arrivals(job, push_arrivals(job, solution), solution);
  return solution;
}

template <Field F>
Solution solve_by_paths(const F& field, const Task& task) {
  Job<F> job(task, field);
  Solution solution;
  solution.value = field.answer(PathLister<F>(job).run());
  solution.method = "every path";
  note_method(Method::paths);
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
