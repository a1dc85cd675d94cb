// Solves in floating point, and widens the type until the bounds meet the tolerance.
#pragma once

#include "probdp/solve/entries.hpp"
#include "probdp/solve/solve_in.hpp"

namespace probdp::detail {

inline constexpr long most_refining_bits = 1L << 14;

/// A lower bound on E[sum of |reward| + |payoff|], under the policy that is best for the real
/// value.
inline Wide scale_of_terms(const Problem& problem, long bits) {
  Problem absolute = problem;
  Solution best;
  if (problem.has_choices()) {
    absolute.keep_policy = true;
    best = solve_in_bits(absolute, bits);
    absolute.policy = borrow(best.policy);
    absolute.endless_sign = best.endless_sign;
  }
  absolute.absolute = true;
  absolute.weighs_actions = false;
  const Solution sizes = solve_in_bits(absolute, bits);
  const auto* size = std::get_if<Estimate>(&sizes.value);
  Wide scale = size == nullptr ? Wide() : size->least_size();
  if (!scale.zero() || best.columns.empty()) return scale;
  // A policy that collects nothing is tied with one whose terms cancel: those terms set the scale.
  for (const Node state : best.columns[0]->states()) {
    const Answer value = best.columns[0]->at(state);
    if (const auto* term = std::get_if<Estimate>(&value)) {
      scale = std::max(scale, term->least_size());
    }
  }
  return scale;
}

inline bool has_both_signs(const Solution& solution) {
  Signs signs = solution.payoff_signs;
  return (signs |= solution.reward_signs).both();
}

/// Clips the value, and raises `scale` to what it shows of E[sum of |reward| + |payoff|].
inline void judge_value(const Problem& problem, Solution& solution, long bits, Wide& scale) {
  auto* estimate = std::get_if<Estimate>(&solution.value);
  if (estimate == nullptr) return;
  if (problem.goal != Goal::value) {
    clip(*estimate, {.least = 0});
    // A variance is a difference. If it cannot be told from 0 far below its terms, it counts as 0.
    const Wide terms =
        ldexp(std::get<Estimate>(solution.mean_square).least_size(), -300) * problem.tolerance();
    scale = std::max({scale, estimate->least_size(), estimate->lower.zero() ? terms : Wide()});
    return;
  }
  clip(*estimate, limits_from(solution.payoff_signs, solution.reward_signs));
  scale = std::max(scale, estimate->least_size());
  if (has_both_signs(solution) && estimate->width() > problem.tolerance() * scale) {
    scale = std::max(scale, scale_of_terms(problem, bits));
  }
}

/// Below this even MPFR's numbers are too near underflow to be refined.
inline Wide least_refined() { return ldexp(Wide(1.0), mpfr_get_emin() / 8); }

/// The error that an entry may have from underflow: that of 2^40 operations. A whole table in no
/// particular type may have none, since a wider one can do better.
inline Wide underflow_allowed(const Problem& problem, long bits) {
  const Arithmetic& arithmetic = problem.arithmetic;
  if (problem.whole_table && !arithmetic.bounded_type) return least_refined();
  Wide allowed = least_refined();
  if (bits <= Extended::digits) allowed = ldexp(Balls<Extended>::tiny.to_wide(), 40);
  if (bits <= Balls<double>::bits()) allowed = ldexp(Wide(Balls<double>::tiny), 40);
  if (!arithmetic.bounded_type) return allowed;
  return std::max(allowed, ldexp(Wide(1.0), arithmetic.least_power));
}

/// Says when the entries of a solution count as known.
inline void set_accuracy(Solution& solution, const Problem& problem, const Wide& tolerance,
                         long bits, const Wide& scale) {
  // Where the value only just meets the tolerance, entries much like it should not be refused.
  constexpr double leeway = 16;
  Accuracy& accuracy = solution.accuracy;
  accuracy.tolerance = tolerance;
  accuracy.relative = std::max(tolerance, ldexp(Wide(1.0), -problem.arithmetic.bits));
  const auto* value = std::get_if<Estimate>(&solution.value);
  if (value != nullptr && !problem.whole_table && scale > 0.0) {
    const Wide reached = std::min(accuracy.relative, value->width() / scale);
    accuracy.relative = std::max(accuracy.relative, reached * leeway);
  }
  accuracy.absolute = underflow_allowed(problem, bits);
  if (problem.engine == Engine::push) {
    accuracy.limits.least = 0;
    const bool are_chances = problem.goal != Goal::visits && problem.goal != Goal::passage_times;
    if (are_chances) accuracy.limits.greatest = 1;
    return;
  }
  accuracy.limits = limits_from(solution.payoff_signs, solution.reward_signs);
  if (!solution.terms_cancel) return;
  accuracy.cancelling = std::make_shared<Accuracy::Terms>();
  accuracy.cancelling->scale = scale;
}

/// One rung of the ladder.
inline Solution attempt_floating(const Problem& problem, long bits, Wide& scale) {
  Solution solution = solve_in_bits(problem, bits);
  if (bits > problem.arithmetic.bits) note_method(Method::wider_floats);
  if (bits > Balls<double>::bits()) solution.method += ", " + std::to_string(bits) + "-bit floats";
  const std::uint64_t renumberings = problem.source->renumberings();
  judge_value(problem, solution, bits, scale);
  // That may have taken a second push, which forgot the states of the first one's table.
  if (problem.source->renumberings() != renumberings)
    solution.columns = solve_in_bits(problem, bits).columns;
  set_accuracy(solution, problem, problem.tolerance(), bits, scale);
  if (problem.whole_table) {
    const Progress done = solution.progress();
    const Pulse pulse = pulse_for(problem.options, done);
    solution.table_is_known = knows_all_entries(solution);
  }
  return solution;
}

/// Whether the bounds meet the tolerance once rounded outward to the caller's type.
inline bool is_tight(const Estimate& estimate, const Arithmetic& arithmetic, const Wide& target) {
  if (!estimate.width().finite()) return false;
  Estimate rounded = estimate;
  if (arithmetic.bounded_type) {
    const Wide least = ldexp(Wide(1.0), arithmetic.least_power);
    if (!estimate.greatest_size().zero() && target < least) return false;
    if (estimate.greatest_size() >= ldexp(Wide(1.0), arithmetic.greatest_power)) return false;
    rounded.lower = estimate.lower.rounded(arithmetic.bits, MPFR_RNDD);
    rounded.upper = estimate.upper.rounded(arithmetic.bits, MPFR_RNDU);
  }
  return rounded.width() <= target;
}

/// Whether a wider type could give the caller nothing better.
inline bool is_final(const Estimate& estimate, const Arithmetic& arithmetic, const Wide& scale) {
  if (estimate.greatest_size() < least_refined()) return true;
  if (!arithmetic.bounded_type) return false;
  return estimate.width() <= ldexp(scale, -arithmetic.bits) ||
         estimate.width() < ldexp(Wide(1.0), arithmetic.least_power) ||
         estimate.least_size() >= ldexp(Wide(1.0), arithmetic.greatest_power);
}

/// Whether the table is as accurate as was asked. A push is often made for its table alone, so at
/// least its sum must be. An entry whose terms cancel may be 0, which no precision can show: it
/// gets two more rungs to find digits of its own.
inline bool table_is_final(const Solution& solution, const Problem& problem, long bits) {
  if (!problem.whole_table) return keeps_digits(solution, solution.total);
  if (!solution.table_is_known) return false;
  if (!solution.accuracy.cancelling || !problem.refines_cancelled_entries) return true;
  if (bits >= wider(wider(problem.arithmetic.bits))) return true;
  return all_entries(solution,
                     [](const Solution& all, const Answer& x) { return keeps_digits(all, x); });
}

/// Whether bounds are much narrower than the last, which they then replace. Once they are not, what
/// is left of their width is that of the model's own numbers.
inline bool narrows(std::optional<Wide>& last_width, const Estimate* estimate) {
  const Wide width = estimate == nullptr ? Wide() : estimate->width();
  const std::optional<Wide> before = std::exchange(last_width, width);
  return !before || width * 2.0 < *before;
}

inline Problem without_iteration(Problem problem) {
  problem.iterates = false;
  return problem;
}

/// Doubles are tried once more with no value iteration, which costs less than a wider type.
inline Solution solve_floating(const Problem& problem) {
  const Arithmetic& arithmetic = problem.arithmetic;
  const long most_bits = std::max(most_refining_bits, 4 * arithmetic.bits);
  Wide scale;
  const auto judged = [&](long bits) {
    Solution solution = attempt_floating(problem, bits, scale);
    const auto* estimate = std::get_if<Estimate>(&solution.value);
    solution.tight =
        estimate == nullptr || is_tight(*estimate, arithmetic, problem.tolerance() * scale);
    return solution;
  };
  std::optional<Wide> last_width;
  long loose_bits = 0;  // of the last attempt that gave bounds
  for (long bits = arithmetic.bits; bits <= most_bits; bits = wider(bits)) {
    try {
      Solution solution = judged(bits);
      const auto* estimate = std::get_if<Estimate>(&solution.value);
      const bool value_is_final = solution.tight || is_final(*estimate, arithmetic, scale);
      if (value_is_final && table_is_final(solution, problem, bits)) return solution;
      if (wider(bits) > most_bits) return solution;
      if (solution.iterated) {
        solution = {};
        return solve_floating(without_iteration(problem));
      }
      if (solution.met_bounds && !narrows(last_width, estimate)) return solution;
      if (estimate == nullptr || estimate->width().finite()) loose_bits = bits;
    } catch (const NeedsPrecision&) {
      if (wider(bits) > most_bits && loose_bits == 0) throw;
    } catch (const LimitError&) {
      if (loose_bits == 0) throw;
      break;
    }
  }
  // Wide bounds are better than none. They were not kept, as their memory was needed.
  return judged(loose_bits);
}

/// The path lister is exact whatever the type, and rounds at the end, unless the model has numbers
/// with bounds.
inline Solution list_paths_floating(const Problem& problem) {
  const Arithmetic& arithmetic = problem.arithmetic;
  Solution solution;
  Estimate estimate;
  try {
    solution = solve_in(Fractions(), problem);
    estimate = Estimate::of(std::get<Rational>(solution.value), arithmetic.bits);
  } catch (const NotExact&) {
    solution = solve_in(WideBalls(2 * arithmetic.bits), problem);
    estimate = std::get<Estimate>(solution.value);
  }
  solution.tight = is_tight(estimate, arithmetic, problem.tolerance() * estimate.least_size());
  solution.value = estimate;
  return solution;
}

}  // namespace probdp::detail
