// Very many steps in O(log steps), where that is cheaper than taking them.
#pragma once

#include "probdp/solve/arrivals.hpp"
#include "probdp/solve/leap/recurrence.hpp"
#include "probdp/solve/leap/squaring.hpp"

namespace probdp::detail {

template <Field F>
Solution leap_forward(Job<F>& job, StepMatrix<F> matrix) {
  Line<F> mass = apply_power(job, std::move(matrix.rows), matrix.start, *job.steps, true);
  Arrivals<F> arrivals(job.field);
  arrivals.collected = difference(job.field, mass[matrix.gains()], mass[matrix.losses()]);
  for (std::size_t i = 0; i < matrix.states.size(); ++i) {
    if (!job.field.is_zero(mass[i])) arrivals.mass->set(matrix.states[i], std::move(mass[i]));
  }
  Solution solution;
  settle_arrivals(job, arrivals, solution);
  return solution;
}

template <Field F>
Solution leap_backward(Job<F>& job, StepMatrix<F> matrix) {
  Line<F> x;
  for (const Node state : matrix.states) x.push_back(job.payoff(state));
  x.push_back(job.count(1));
  x.push_back(difference(job.field, {}, x.back()));
  x = apply_power(job, std::move(matrix.rows), std::move(x), *job.steps, false);
  auto values = std::make_shared<Values<F>>(job.field);
  typename F::Value sum{};
  for (std::size_t i = 0; i < matrix.states.size(); ++i) {
    job.field.add_product(sum, matrix.start[i], x[i]);
    values->set(matrix.states[i], std::move(x[i]));
  }
  Solution solution;
  solution.value = job.field.answer(sum);
  solution.columns = {values};
  return solution;
}

template <Field F>
Solution leap_in(const F& field, const Task& task, const SteadyPlan& plan, const Rows& starts) {
  Job<F> job(task, field);
  const bool forward = task.request.engine == Engine::push;
  note_method(std::same_as<F, Residues> ? Method::recurrence : Method::squaring);
  StepMatrix<F> matrix(job, plan, starts);
  Solution solution =
      forward ? leap_forward(job, std::move(matrix)) : leap_backward(job, std::move(matrix));
  solution.method = std::string(forward ? "push, " : "pull, ") +
                    (std::same_as<F, Residues> ? "linear recurrence" : "repeated squaring");
  return solution;
}

/// The states of a model, unless they number over `most`.
inline std::optional<SteadyPlan> plan_if_small(Task& task, const Rows& starts, std::uint64_t most) {
  const Monitor before = task.monitor;
  std::optional<SteadyPlan> plan;
  try {
    task.monitor.limit_states(most);
    plan.emplace(task, starts);
  } catch (const LimitError&) {
    plan.reset();
  }
  task.monitor = before;
  return plan;
}

/// No run from a state that can be reached is longer than the longest from a start.
inline void cut_steps(Task& task, const SteadyPlan& plan) {
  note_method(Method::cut_steps);
  auto reached = std::make_shared<Table<std::uint8_t>>();
  plan.for_each_state(
      [&](Node state, const Rows& /*rows*/, RowSpan /*span*/) { (*reached)[state] = 1; });
  task.cut_for = std::move(reached);
  task.steps = plan.horizon();
}

/// Leaps if that pays. Otherwise it may shorten the task's steps to the most that any run takes, or
/// refuse a job that stepping would never finish.
template <Field F>
std::optional<Solution> leap_if_cheaper(const F& field, Task& task) {
  const std::uint64_t most_states = tuning.most_leaping_states;
  const Shape shape = task.process.shape();
  const Goal goal = task.request.goal;
  if (task.steps.value_or(0) <= static_cast<std::int64_t>(most_states) || shape.timed ||
      shape.choices || (goal != Goal::value && goal != Goal::stops) || task.options().keep_steps ||
      task.drops_mass()) {
    return std::nullopt;
  }
  // Beyond 2^32 steps, stepping can end only if every run does.
  const bool endless = *task.steps >> 32 != 0;
  Rows starts;
  task.process.starts(starts);
  const std::optional<SteadyPlan> plan =
      plan_if_small(task, starts, endless ? 2'000'000 : most_states);
  if (!plan) {
    if (endless) task.monitor.foresee(std::numeric_limits<double>::infinity());
    return std::nullopt;
  }

  const auto live = static_cast<double>(plan->size());
  const double all = live + static_cast<double>(plan->absorbing().size());
  const double rounds = std::log2(static_cast<double>(*task.steps));
  const double work = std::same_as<F, Residues> ? live * (plan->entries() + 2 * all * rounds)
                                                : 4 * live * live * all * rounds;
  const bool vectorised = std::same_as<F, Balls<double>> && shape.moves;
  const double stepping =
      plan->work() * (vectorised ? 0.1 : 1) + 20 * static_cast<double>(plan->horizon());
  if (work * tuning.leap_cost > stepping || all > static_cast<double>(most_states) ||
      !task.monitor.fits(live * all * 400)) {
    task.monitor.foresee(stepping);
    if (plan->horizon() < *task.steps) cut_steps(task, *plan);
    return std::nullopt;
  }
  task.monitor.foresee(work);
  task.monitor.hold_states(static_cast<std::uint64_t>(all));
  if constexpr (BallField<F>) {
    // Each squaring doubles the error, so the guard bits are one for each, and some for the sums.
    return leap_in(WideBalls(field.bits() + static_cast<long>(rounds + std::log2(all + 2)) + 4),
                   task, *plan, starts);
  } else {
    return leap_in(field, task, *plan, starts);
  }
}

}  // namespace probdp::detail
