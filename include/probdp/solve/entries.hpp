// Reads the entries of a solution's tables. A solve holds only its value to the tolerance, so an
// entry always comes with bounds of its own, and as a bare number only if they show it to be known.
#pragma once

#include <algorithm>

#include "probdp/solve/solution.hpp"

namespace probdp::detail {

/// A chance stays in [0, 1], and a sum of gains at 0 or above.
inline ValueLimits limits_from(Signs payoffs, Signs rewards) {
  ValueLimits limits;
  if (!payoffs.negative && !rewards.negative) limits.least = 0;
  if (!payoffs.above_one && !rewards.positive) limits.greatest = payoffs.positive ? 1 : 0;
  return limits;
}

inline void clip(Estimate& estimate, ValueLimits limits) {
  const auto passes = [](const Wide& x, double limit, int side) {
    return std::isfinite(limit) && mpfr_nan_p(x.get()) == 0 &&
           side * mpfr_cmp_si(x.get(), static_cast<long>(limit)) > 0;
  };
  for (Wide* x : {&estimate.lower, &estimate.value, &estimate.upper}) {
    if (passes(*x, limits.least, -1)) *x = limits.least;
    if (passes(*x, limits.greatest, 1)) *x = limits.greatest;
  }
}

/// An entry as a solver left it, with bounds that also cover what the solver left out.
inline Answer bounded(const Solution& solution, Answer entry) {
  if (auto* x = std::get_if<Estimate>(&entry)) {
    if (const Wide& missing = solution.accuracy.missing; !missing.zero())
      x->upper = Wide::apply(mpfr_add, x->upper, missing, MPFR_RNDU);
    clip(*x, solution.accuracy.limits);
  }
  return entry;
}

/// Whether a bounded entry meets the tolerance for a number of its own size, or of `size`.
inline bool keeps_digits(const Solution& solution, const Answer& entry, const Wide& size = {}) {
  const auto* x = std::get_if<Estimate>(&entry);
  if (x == nullptr) return true;
  const Accuracy& accuracy = solution.accuracy;
  return x->width().finite() &&
         x->width() <= accuracy.relative * std::max(x->least_size(), size) + accuracy.absolute;
}

/// Where terms cancel, an entry is held to the size of the value's terms or of the largest entry.
inline bool is_known(const Solution& solution, const Answer& entry) {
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

/// The number for a state if it is plainly known and held in doubles, which is the usual case.
inline std::optional<double> known_double(const Solution& solution, const Column& column,
                                          Node state) {
  const std::optional<Ball<double>> x = column.ball(state);
  if (!x) return std::nullopt;
  const Accuracy& accuracy = solution.accuracy;
  const double width = 2 * x->rad + accuracy.missing.to<double>(MPFR_RNDU);
  const double allowed = accuracy.relative.to<double>(MPFR_RNDD) * (std::abs(x->mid) - x->rad);
  if (!(width <= allowed)) return std::nullopt;
  return std::clamp(x->mid, accuracy.limits.least, accuracy.limits.greatest);
}

inline bool is_known(const Solution& solution, const Column& column, Node state) {
  return known_double(solution, column, state) ||
         is_known(solution, bounded(solution, column.at(state)));
}

/// Whether `test(solution, entry)` holds for every entry of step 0, those left out included.
bool all_entries(const Solution& solution, auto test) {
  const Column& column = *solution.columns[0];
  // A third, where a half would do but for the radius itself and the roundings here.
  const double plainly_known =
      solution.accuracy.missing.zero() ? solution.accuracy.relative.to<double>(MPFR_RNDD) / 3 : 0;
  const auto passes = [&](Node state) {
    Pulse::at(state);
    return column.relative_radius(state).value_or(1) < std::min(plainly_known, 0.25) ||
           known_double(solution, column, state) ||
           test(solution, bounded(solution, column.at(state)));
  };
  return test(solution, bounded(solution, Estimate{})) &&
         std::ranges::all_of(column.states(), passes);
}

inline bool knows_all_entries(const Solution& solution) {
  return all_entries(solution,
                     [](const Solution& all, const Answer& x) { return is_known(all, x); });
}

/// The states that a table of step 0 lists: all, but for those that a frontier leaves open.
inline std::vector<Node> listed_states(const Solution& solution) {
  const Column& column = *solution.columns[0];
  std::vector<Node> states = column.states();
  if (solution.has_frontier) {
    std::erase_if(states, [&](Node state) { return !is_known(solution, column, state); });
  }
  return states;
}

}  // namespace probdp::detail
