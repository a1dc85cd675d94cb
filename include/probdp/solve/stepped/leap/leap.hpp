// Very many steps in O(log steps), where that is cheaper than taking them.
#pragma once

#include "probdp/solve/arrivals.hpp"
#include "probdp/solve/context.hpp"
#include "probdp/solve/stepped/leap/recurrence.hpp"
#include "probdp/solve/stepped/leap/squaring.hpp"

namespace probdp::detail {

template <Field F>
Solution leap_forward(Context<F>& context, StepMatrix<F> matrix) {
  Line<F> mass = apply_power(context, std::move(matrix.rows), matrix.start, *context.steps, true);
  Arrivals<F> arrivals(context.field);
  arrivals.collected = difference(context.field, mass[matrix.gains()], mass[matrix.losses()]);
  for (std::size_t i = 0; i < matrix.states.size(); ++i) {
    if (!context.field.is_zero(mass[i])) arrivals.mass->set(matrix.states[i], std::move(mass[i]));
  }
  return solution_of(context, arrivals, "push, ");
}

template <Field F>
Solution leap_backward(Context<F>& context, StepMatrix<F> matrix) {
  Line<F> x;
  for (const Node state : matrix.states) x.push_back(context.payoff(state));
  x.push_back(context.numbers.count(1));
  x.push_back(difference(context.field, {}, x.back()));
  x = apply_power(context, std::move(matrix.rows), std::move(x), *context.steps, false);
  auto values = std::make_shared<Values<F>>(context.field);
  typename F::Value sum{};
  for (std::size_t i = 0; i < matrix.states.size(); ++i) {
    context.field.add_product(sum, matrix.start[i], x[i]);
    values->set(matrix.states[i], std::move(x[i]));
  }
  Solution solution;
  solution.value = context.field.answer(sum);
  solution.method = "pull, ";
  solution.columns = {values};
  return solution;
}

template <Field F>
Solution leap(Context<F>& context, const SteadyPlan& plan) {
  const Method method = ResidueField<F> ? Method::recurrence : Method::squaring;
  note_method(method);
  StepMatrix<F> matrix(context, plan);
  Solution solution = context.problem.engine == Engine::push
                          ? leap_forward(context, std::move(matrix))
                          : leap_backward(context, std::move(matrix));
  solution.method += name_of(method);
  return solution;
}

/// Every floating-point field leaps in wide balls.
Solution leap_in_bits(const Problem& problem, View& view, Monitor& monitor, const SteadyPlan& plan,
                      long bits);

/// No run from a state that can be reached is longer than the longest from a start.
template <Field F>
void cut_steps(Context<F>& context, const SteadyPlan& plan) {
  note_method(Method::cut_steps);
  auto reached = std::make_shared<Table<std::uint8_t>>();
  for (const Node state : plan.states()) (*reached)[state] = 1;
  context.cut_for = std::move(reached);
  context.steps = plan.horizon();
}

/// The entries of the plan's matrix that are not 0, or more.
inline double count_entries(const View& view, const SteadyPlan& plan) {
  double count = 0;
  for (std::uint32_t i = 0; i < plan.expanded(); ++i) {
    for (const Node target : plan.targets(i)) count += static_cast<double>(view.width(target));
  }
  return count;
}

/// Leaps if that pays. Otherwise it may shorten the steps to the most that any run takes, or refuse
/// a job that stepping would never finish.
template <Field F>
std::optional<Solution> leap_or_cut_steps(Context<F>& context) {
  constexpr std::uint64_t most_states_to_cut = 2'000'000;
  // Other numbers are held twice, to be squared, and have digits on the heap.
  constexpr double bytes_per_entry = ResidueField<F> ? sizeof(typename F::Value) : 400;
  constexpr double work_per_step = 20;
  Monitor& monitor = context.monitor;
  // Beyond 2^32 steps, stepping can end only if every run does.
  const bool endless = *context.steps >> 32 != 0;
  // A leap takes some work for each pair of states, so it needs many steps for each state.
  constexpr std::uint64_t steps_per_state = 64;
  const std::optional<SteadyPlan> plan = plan_if_small(
      context, std::clamp(static_cast<std::uint64_t>(*context.steps) / steps_per_state,
                          tuning.most_leaping_states, most_states_to_cut));
  if (!plan) {
    if (endless) monitor.foresee(std::numeric_limits<double>::infinity());
    return std::nullopt;
  }

  const auto live = static_cast<double>(plan->size());
  const double all = live + static_cast<double>(plan->absorbing().size());
  const double rounds = std::log2(static_cast<double>(*context.steps));
  const double work = ResidueField<F>
                          ? live * (count_entries(context.view, *plan) + 2 * all * rounds)
                          : 4 * live * live * all * rounds;
  const bool vectorised = std::same_as<F, Balls<double>> && context.view.shape().moves;
  const double stepping =
      plan->work() * (vectorised ? 0.1 : 1) + work_per_step * static_cast<double>(plan->horizon());
  const double bytes = live * all * bytes_per_entry;
  const bool pays = work * tuning.leap_cost <= stepping;
  if (pays && stepping > Monitor::work_in_a_day) {  // nothing else can do it
    monitor.foresee(work);
    monitor.reserve(bytes);
  }
  if (!pays || !monitor.fits(bytes)) {
    monitor.foresee(stepping);
    if (plan->horizon() < *context.steps) cut_steps(context, *plan);
    return std::nullopt;
  }

  monitor.foresee(work);
  monitor.hold_states(static_cast<std::uint64_t>(all));
  if constexpr (BallField<F>) {
    // Each squaring doubles the error, so the guard bits are one for each, and some for the sums.
    const long bits = context.field.bits() + static_cast<long>(rounds + std::log2(all + 2)) + 4;
    return leap_in_bits(context.problem, context.view, monitor, *plan, bits);
  } else {
    return leap(context, *plan);
  }
}

}  // namespace probdp::detail
