#pragma once

#include "probdp/number/build.hpp"
#include "probdp/number/wording.hpp"
#include "probdp/verify/reference.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE std::optional<Solution> solve_if_quick_in_fractions(const Problem& problem) {
  constexpr double work_in_some_seconds = 4e8;
  if (problem.options.negligible != 0) return std::nullopt;
  Problem exact = in_fractions(problem);
  exact.budget = work_in_some_seconds;
  try {
    return solve(exact);
  } catch (const LimitError&) {
    return std::nullopt;
  }
}

PROBDP_COMPILED_ONCE Solution solve_reference(const Problem& problem) {
  if (std::optional<Solution> exact = solve_if_quick_in_fractions(problem))
    return std::move(*exact);
  Problem wide = to_digits(problem, reference_digits);
  wide.options.negligible *= 1e-20;
  Solution solution = solve(wide);
  const auto* estimate = std::get_if<Estimate>(&solution.value);
  // Where the model has bounds of its own, they are all that is known of the truth.
  if (!solution.tight && !solution.met_bounds &&
      !(estimate->width() <= estimate->least_size() * 1e-18)) {
    throw Error("no reference is precise enough to judge a double: " + range_text(*estimate) +
                ". " + remedy_for_truncation());
  }
  return solution;
}

PROBDP_COMPILED_ONCE Item solve_for_item(Problem problem, const Arithmetic& arithmetic) {
  problem.arithmetic = arithmetic;
  return solved_item(solve(problem), arithmetic.kind, arithmetic.prime);
}

PROBDP_COMPILED_ONCE std::string range_text(const Estimate& estimate) {
  return "the value is only known to lie from " + decimal(estimate.lower, 20, MPFR_RNDD) + " to " +
         decimal(estimate.upper, 20, MPFR_RNDU);
}

PROBDP_COMPILED_ONCE Estimate as_estimate(const Answer& answer) {
  if (const auto* exact = std::get_if<Rational>(&answer))
    return Estimate::of(*exact, bits_for_fractions);
  if (const auto* estimate = std::get_if<Estimate>(&answer)) return *estimate;
  const double infinity = infinite_sign(answer) * std::numeric_limits<double>::infinity();
  return {infinity, infinity, infinity};
}

PROBDP_COMPILED_ONCE double nearest_double(const Answer& answer) {
  return as_estimate(answer).value.to<double>();
}

PROBDP_COMPILED_ONCE bool may_enclose(const Wide& lower, const Wide& upper,
                                      const Answer& reference) {
  if (const auto* exact = std::get_if<Rational>(&reference)) {
    return lower <= upper && mpfr_cmp_q(lower.get(), raw(*exact)) <= 0 &&
           mpfr_cmp_q(upper.get(), raw(*exact)) >= 0;
  }
  const Estimate truth = as_estimate(reference);
  return lower <= truth.upper && upper >= truth.lower;
}

/// For an error above 0.
inline Discrepancy measure_error(const Wide& error, const Wide& truth) {
  const long spacing = truth.zero() ? -1074 : std::max(mpfr_get_exp(truth.get()) - 53, -1074L);
  const auto relative = (error / abs(truth)).to<double>();
  return {error.to<double>(MPFR_RNDU), relative, ldexp(error, -spacing).to<double>(),
          static_cast<int>(std::clamp(-std::log10(relative), 0.0, 17.0))};
}

PROBDP_COMPILED_ONCE Discrepancy discrepancy(const Wide& x, const Answer& reference) {
  const Wide truth = as_estimate(reference).value;
  if (x == truth) return {};
  if (!x.finite() || !truth.finite()) return infinite_discrepancy;
  return measure_error(abs(x - truth), truth);
}

PROBDP_COMPILED_ONCE Discrepancy discrepancy(const Rational& x, const Rational& truth) {
  if (x == truth) return {};
  return measure_error(as_estimate(abs(x - truth)).value, as_estimate(truth).value);
}

PROBDP_COMPILED_ONCE std::optional<bool> is_within(const Tolerance& tolerance, const Wide& claim,
                                                   const Answer& reference) {
  if (!(tolerance.absolute >= 0 && tolerance.relative >= 0)) {
    throw Error("a tolerance must be 0 or more");
  }
  const auto fits = [&](const Wide& truth) {
    if (!claim.finite() || !truth.finite()) return claim == truth;
    // A tolerance of 1e-6 is meant to include a miss of exactly 1e-6.
    return abs(claim - truth) <=
           std::max(Wide(tolerance.absolute), abs(truth) * tolerance.relative) * (1 + 0x1p-50);
  };
  const Estimate truth = as_estimate(reference);
  if (!std::holds_alternative<Estimate>(reference)) return fits(truth.value);
  if (fits(truth.lower) && fits(truth.upper)) return true;
  if (!fits(truth.lower) && !fits(truth.upper) && !(truth.lower <= claim && claim <= truth.upper)) {
    return false;
  }
  return std::nullopt;
}

}  // namespace probdp::detail
