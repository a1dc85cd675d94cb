// Solves in floating point, and widens the type until the bounds meet the tolerance.
#pragma once

#include "probdp/solve/attempts.hpp"

namespace probdp::detail {

inline constexpr long most_refining_bits = 1L << 14;

inline long wider(long bits) {
  return bits < Balls<long double>::bits() ? Balls<long double>::bits() : 2 * bits;
}

/// Cuts the bounds to what the signs of the payoffs and rewards allow: a chance stays in [0, 1].
inline void clip(Estimate& estimate, Signs payoffs, Signs rewards) {
  const auto limit = [&](double end, int side) {
    for (Wide* x : {&estimate.lower, &estimate.value, &estimate.upper}) {
      if (side > 0 ? *x > end : *x < end) *x = end;
    }
  };
  if (!payoffs.negative && !rewards.negative) limit(0, -1);
  if (!payoffs.positive && !rewards.positive) limit(0, 1);
  if (!payoffs.above_one && !rewards.positive) limit(1, 1);
}

/// A lower bound on E[sum of |reward| + |payoff|], under the policy that is best for the real
/// value.
Wide scale_of_terms(AttemptsType auto& attempts, long bits) {
  Solution best;
  if (attempts.has_choices()) {
    best = attempts.run_floating(bits, [](Task& task) { task.wants_proof = true; });
  }
  const Solution sizes = attempts.run_floating(bits, [&](Task& task) {
    task.absolute = true;
    task.endless_sign = best.endless_sign;
    if (attempts.has_choices()) task.fixed = &best.policy;
  });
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

/// One rung of the ladder. Raises `scale` to what it learns of E[sum of |reward| + |payoff|].
Solution attempt_floating(AttemptsType auto& attempts, long bits, Wide& scale) {
  Solution solution = attempts.run_floating(bits, as_asked);
  if (bits > attempts.request().arithmetic.bits) note_method(Method::wider_floats);
  if (bits > Balls<double>::bits()) solution.method += ", " + std::to_string(bits) + "-bit floats";
  auto* estimate = std::get_if<Estimate>(&solution.value);
  if (estimate == nullptr) return solution;
  if (attempts.request().goal != Goal::value) {
    clip(*estimate, {}, {.positive = true});
    // A variance is a difference. If it cannot be told from 0 far below its terms, it counts as 0.
    const Wide terms =
        ldexp(std::get<Estimate>(solution.mean_square).least_size(), -300) * attempts.tolerance();
    scale = std::max({scale, estimate->least_size(), estimate->lower.zero() ? terms : Wide()});
    return solution;
  }
  Signs signs = attempts.process().payoff_signs();
  clip(*estimate, signs, attempts.process().reward_signs());
  scale = std::max(scale, estimate->least_size());
  const bool mixed = (signs |= attempts.process().reward_signs()).both();
  if (mixed && estimate->width() > attempts.tolerance() * scale) {
    scale = std::max(scale, scale_of_terms(attempts, bits));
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
  if (estimate.greatest_size() < ldexp(Wide(1.0), mpfr_get_emin() / 8)) return true;
  if (!arithmetic.bounded_type) return false;
  return estimate.width() <= ldexp(scale, -arithmetic.bits) ||
         estimate.width() < ldexp(Wide(1.0), arithmetic.least_power) ||
         estimate.least_size() >= ldexp(Wide(1.0), arithmetic.greatest_power);
}

Solution solve_floating(AttemptsType auto& attempts) {
  const Arithmetic& arithmetic = attempts.request().arithmetic;
  const long most_bits = std::max(most_refining_bits, 4 * arithmetic.bits);
  Wide scale;
  long loose_bits = 0;  // of the last attempt that gave bounds
  for (long bits = arithmetic.bits; bits <= most_bits; bits = wider(bits)) {
    try {
      Solution solution = attempt_floating(attempts, bits, scale);
      const auto* estimate = std::get_if<Estimate>(&solution.value);
      if (estimate == nullptr) return solution;
      solution.tight = is_tight(*estimate, arithmetic, attempts.tolerance() * scale);
      if (solution.tight || is_final(*estimate, arithmetic, scale) || wider(bits) > most_bits) {
        return solution;
      }
      if (estimate->width().finite()) loose_bits = bits;
    } catch (const NeedsPrecision&) {
      if (wider(bits) > most_bits && loose_bits == 0) throw;
    } catch (const LimitError&) {
      if (loose_bits == 0) throw;
      break;
    }
  }
  // Wide bounds are better than none. They were not kept, as their memory was needed.
  Solution solution = attempt_floating(attempts, loose_bits, scale);
  solution.tight = false;
  return solution;
}

/// The path lister is exact whatever the type, and rounds at the end.
Solution list_paths_floating(AttemptsType auto& attempts) {
  const Arithmetic& arithmetic = attempts.request().arithmetic;
  Solution solution = attempts.list_paths(Fractions());
  const Estimate estimate = Estimate::of(std::get<Rational>(solution.value), arithmetic.bits);
  solution.tight = is_tight(estimate, arithmetic, attempts.tolerance() * estimate.least_size());
  solution.value = estimate;
  return solution;
}

}  // namespace probdp::detail
