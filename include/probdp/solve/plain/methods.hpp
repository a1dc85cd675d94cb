// The quick methods for doubles, tried before the general ones.
#pragma once

#include "probdp/solve/plain/components.hpp"
#include "probdp/solve/plain/steps.hpp"

namespace probdp::detail {

struct StartList {
  std::vector<Node> states;
  std::vector<Id> chances;

  static std::optional<StartList> of(Process& process) {
    Rows rows;
    process.starts(rows);
    StartList list;
    for (const Edge& edge : rows.edges) {
      if (process.width(edge.target) > 1U << 20U) return std::nullopt;
      for_each_state(process, edge.target, [&](Node state) { list.states.push_back(state); });
      list.chances.resize(list.states.size(), edge.chance);
    }
    return list;
  }
};

inline std::optional<Arrivals<Balls<double>>> push_plainly(Job<Balls<double>>& job,
                                                           Solution& solution) {
  const Direct& direct = job.request.direct;
  if (job.absolute || (job.request.question != Question::value && job.request.goal != Goal::stops))
    return std::nullopt;
  const std::size_t most_cells = tuning.most_banded_cells;
  const std::size_t cells = job.process.flat_cells();
  if (direct.model && job.fixed == nullptr && cells != 0 && cells <= most_cells &&
      *job.steps >= tuning.least_banded_push_steps) {
    const std::unique_ptr<PlainModel> model = direct.model();
    const std::optional<StartList> starts = StartList::of(job.process);
    const std::optional<Reach> reach =
        starts ? Reach::read(job, *model, starts->states, 8 * most_cells) : std::nullopt;
    solution.method = "push, banded rows";
    if (auto arrivals =
            reach ? PlainSteps(job, *model, *reach).push(starts->chances) : std::nullopt)
      return arrivals;
  }
  solution.method = "push, flat layers";
  return direct.push ? direct.push(*job.steps, job.monitor) : std::nullopt;
}

inline Solution solution_of(Job<Balls<double>>& job, const StartList& starts, Pulled pulled,
                            const std::string& method) {
  PairwiseSum sum(job.field);
  for (std::size_t i = 0; i < starts.states.size(); ++i)
    sum.add_product(job.number(starts.chances[i]), pulled.starts[i]);
  Solution solution;
  solution.value = Balls<double>::answer(sum.total());
  solution.method = "pull, " + method;
  solution.columns = {pulled.values};
  solution.policy = std::move(pulled.policy);
  return solution;
}

inline std::optional<Solution> pull_plainly(Job<Balls<double>>& job) {
  const Request& request = job.request;
  if (!request.direct.model || request.question != Question::value || job.absolute ||
      job.wants_proof || job.fixed != nullptr || job.options().negligible > 0 ||
      job.shortcut_tolerance) {
    return std::nullopt;
  }
  if (job.steps &&
      (*job.steps < tuning.least_stored_steps || job.options().keep_steps || request.keep_policy))
    return std::nullopt;
  const std::optional<StartList> starts = StartList::of(job.process);
  if (!starts ||
      !job.monitor.fits(16 * static_cast<double>(job.steps ? 0 : job.process.flat_cells())))
    return std::nullopt;
  if (auto pulled = !job.steps && request.direct.pull
                        ? request.direct.pull(starts->states, job.monitor)
                        : std::nullopt) {
    note_method(Method::direct_search);
    return solution_of(job, *starts, std::move(*pulled), "direct search");
  }
  const std::unique_ptr<PlainModel> model = request.direct.model();
  std::optional<Pulled> pulled;
  std::string method = "value iteration with a residual bound on cycles";
  if (!job.steps) {
    pulled = PlainComponents(job, *model).run(starts->states);
  } else if (const std::optional<Reach> reach =
                 Reach::read(job, *model, starts->states, first_sum_node)) {
    PlainSteps steps(job, *model, *reach);
    pulled = steps.pull();
    method = steps.method();
  }
  if (!pulled) return std::nullopt;
  // The general methods have tighter bounds, and cost less than a wider type.
  Solution solution = solution_of(job, *starts, std::move(*pulled), method);
  const Estimate& value = std::get<Estimate>(solution.value);
  const bool tight =
      value.width() <= value.least_size() * request.tolerance.value_or(job.options().tolerance);
  return tight ? std::optional(std::move(solution)) : std::nullopt;
}

}  // namespace probdp::detail
