#pragma once

#include "probdp/number/build.hpp"
#include "probdp/solve/entries.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE ValueLimits limits_from(Signs payoffs, Signs rewards) {
  ValueLimits limits;
  if (!payoffs.negative && !rewards.negative) limits.least = 0;
  if (!payoffs.above_one && !rewards.positive) limits.greatest = payoffs.positive ? 1 : 0;
  return limits;
}

PROBDP_COMPILED_ONCE void clip(Estimate& estimate, ValueLimits limits) {
  const auto passes = [](const Wide& x, double limit, int side) {
    return std::isfinite(limit) && mpfr_nan_p(x.get()) == 0 &&
           side * mpfr_cmp_si(x.get(), static_cast<long>(limit)) > 0;
  };
  for (Wide* x : {&estimate.lower, &estimate.value, &estimate.upper}) {
    if (passes(*x, limits.least, -1)) *x = limits.least;
    if (passes(*x, limits.greatest, 1)) *x = limits.greatest;
  }
}

PROBDP_COMPILED_ONCE Answer bounded(const Solution& solution, Answer entry) {
  if (auto* x = std::get_if<Estimate>(&entry)) {
    if (const Wide& missing = solution.accuracy.missing; !missing.zero())
      x->upper = Wide::apply(mpfr_add, x->upper, missing, MPFR_RNDU);
    clip(*x, solution.accuracy.limits);
  }
  return entry;
}

PROBDP_COMPILED_ONCE bool keeps_digits(const Solution& solution, const Answer& entry,
                                       const Wide& size) {
  const auto* x = std::get_if<Estimate>(&entry);
  if (x == nullptr) return true;
  const Accuracy& accuracy = solution.accuracy;
  return x->width().finite() &&
         x->width() <= accuracy.relative * std::max(x->least_size(), size) + accuracy.absolute;
}

PROBDP_COMPILED_ONCE bool is_known(const Solution& solution, const Answer& entry) {
  if (keeps_digits(solution, entry)) return true;
  Accuracy::Terms* terms = solution.accuracy.cancelling.get();
  if (terms == nullptr) return false;
  std::call_once(terms->found, [&] {
    for (const auto& column : solution.columns) {
      for (const Node state : column->states()) {
        const Answer other = column->at(state);
        const auto* x = std::get_if<Estimate>(&other);
        if (x != nullptr) terms->scale = std::max(terms->scale, x->least_size());
      }
    }
  });
  return keeps_digits(solution, entry, terms->scale);
}

PROBDP_COMPILED_ONCE std::optional<double> known_double(const Solution& solution,
                                                        const Column& column, Node state) {
  const std::optional<Ball<double>> x = column.ball(state);
  if (!x) return std::nullopt;
  const Accuracy& accuracy = solution.accuracy;
  const double width = 2 * x->rad + accuracy.missing.to<double>(MPFR_RNDU);
  const double allowed = accuracy.relative.to<double>(MPFR_RNDD) * (std::abs(x->mid) - x->rad);
  if (!(width <= allowed)) return std::nullopt;
  return std::clamp(x->mid, accuracy.limits.least, accuracy.limits.greatest);
}

PROBDP_COMPILED_ONCE bool is_known(const Solution& solution, const Column& column, Node state) {
  return known_double(solution, column, state) ||
         is_known(solution, bounded(solution, column.at(state)));
}

PROBDP_COMPILED_ONCE bool all_entries(const Solution& solution,
                                      bool (*test)(const Solution&, const Answer&)) {
  // A third, where a half would do but for the radius itself and the roundings here.
  const double plainly_known =
      solution.accuracy.missing.zero() ? solution.accuracy.relative.to<double>(MPFR_RNDD) / 3 : 0;
  const auto column_passes = [&](const std::shared_ptr<const Column>& column) {
    return std::ranges::all_of(column->states_wider_than(std::min(plainly_known, 0.25)),
                               [&](Node state) {
                                 Pulse::at(state);
                                 return known_double(solution, *column, state) ||
                                        test(solution, bounded(solution, column->at(state)));
                               });
  };
  const std::span columns(solution.columns);
  const bool all_count = solution.has_course || solution.has_passage_times;
  return test(solution, bounded(solution, Estimate{})) &&
         std::ranges::all_of(all_count ? columns : columns.first(1), column_passes);
}

PROBDP_COMPILED_ONCE bool knows_all_entries(const Solution& solution) {
  return all_entries(solution,
                     [](const Solution& all, const Answer& x) { return is_known(all, x); });
}

PROBDP_COMPILED_ONCE std::vector<Node> listed_states(const Solution& solution) {
  const Column& column = *solution.columns[0];
  std::vector<Node> states = column.states();
  if (solution.has_frontier) {
    std::erase_if(states, [&](Node state) { return !is_known(solution, column, state); });
  }
  return states;
}

}  // namespace probdp::detail
