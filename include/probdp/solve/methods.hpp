// Picks the method for one attempt, from what the model declares.
#pragma once

#include "probdp/solve/count_paths.hpp"
#include "probdp/solve/leap/leap.hpp"
#include "probdp/solve/path_lister.hpp"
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
    if (request.direct_push && !job.absolute &&
        (request.question == Question::value || request.goal == Goal::stops)) {
      solution.method = "push, flat layers";
      if (auto arrivals = request.direct_push(*job.steps, job.monitor)) return *arrivals;
    }
  }
  return PushSteps<F>(job).run(solution);
}

inline std::optional<Solution> pull_directly(Job<Balls<double>>& job) {
  const Request& request = job.request;
  if (!request.direct_pull || request.question != Question::value || job.absolute ||
      job.wants_proof || job.fixed != nullptr || job.options().negligible > 0) {
    return std::nullopt;
  }
  Rows rows;
  job.process.starts(rows);
  std::vector<Node> starts;
  std::vector<Id> chances;
  for (const Edge& edge : rows.edges) {
    if (job.process.width(edge.target) > 1U << 20U) return std::nullopt;
    for_each_state(job.process, edge.target, [&](Node state) { starts.push_back(state); });
    chances.resize(starts.size(), edge.chance);
  }
  std::optional<Pulled> pulled = request.direct_pull(starts, job.monitor);
  if (!pulled) return std::nullopt;
  PairwiseSum sum(job.field);
  for (std::size_t i = 0; i < starts.size(); ++i) {
    sum.add_product(job.number(chances[i]), pulled->starts[i]);
  }
  Solution solution;
  solution.value = Balls<double>::answer(sum.total());
  solution.method = "pull, direct search";
  solution.columns = {pulled->values};
  solution.policy = std::move(pulled->policy);
  return solution;
}

template <Field F>
Solution solve_pull(Job<F>& job) {
  if (job.request.goal == Goal::variance) {
    return job.steps ? PullSteps<F>(job).run() : PullAbsorbing<F>::variance(job);
  }
  if constexpr (std::same_as<F, Balls<double>>) {
    if (auto solution = job.steps ? std::nullopt : pull_directly(job)) return std::move(*solution);
  }
  if (!job.steps) return PullAbsorbing<F>(job).run();
  if (std::optional<Solution> solution = StencilPull<F>::run(job)) return std::move(*solution);
  return PullSteps<F>(job).run();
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
