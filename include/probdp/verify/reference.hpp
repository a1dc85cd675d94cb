// The truth that a double is compared with.
#pragma once

#include "probdp/engine/any_model.hpp"
#include "probdp/io/decimal.hpp"

namespace probdp {

/// How far a number is from the truth.
struct Discrepancy {
  double absolute = 0;
  double relative = 0;  ///< Infinite if the truth is 0 and the number is not.
  double ulps = 0;      ///< In spacings of doubles at the truth.
  int digits = 17;      ///< Correct significant digits, at most 17.
};

namespace detail {

inline constexpr long reference_digits = 50;

/// Exact if that takes no more than some seconds, else floating point with bounds of its own.
Outcome solve_reference(const std::same_as<AnyModel> auto& model, Request request) {
  Request exact = request;
  exact.arithmetic = {.kind = Arithmetic::Kind::exact};
  exact.binary_inputs = true;
  exact.budget = 4e8;
  try {
    return model.solve(exact);
  } catch (const LimitError&) {
    return model.solve(request_digits(std::move(request), reference_digits));
  }
}

inline Estimate as_estimate(const Answer& answer) {
  if (const auto* exact = std::get_if<Rational>(&answer)) return Estimate::of(*exact, 256);
  if (const auto* estimate = std::get_if<Estimate>(&answer)) return *estimate;
  const double infinity = infinite_sign(answer) * std::numeric_limits<double>::infinity();
  return {infinity, infinity, infinity};
}

/// Whether the reference leaves it possible that the truth lies from `lower` to `upper`.
inline bool may_enclose(const Wide& lower, const Wide& upper, const Answer& reference) {
  if (const auto* exact = std::get_if<Rational>(&reference)) {
    return lower <= upper && mpfr_cmp_q(lower.get(), raw(*exact)) <= 0 &&
           mpfr_cmp_q(upper.get(), raw(*exact)) >= 0;
  }
  const Estimate truth = as_estimate(reference);
  return lower <= truth.upper && upper >= truth.lower;
}

inline Discrepancy discrepancy(const Wide& x, const Answer& reference) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const Wide truth = as_estimate(reference).value;
  if (x == truth) return {};
  if (!x.finite() || !truth.finite()) return {infinity, infinity, infinity, 0};
  const Wide error = abs(x - truth);
  const long spacing = truth.zero() ? -1074 : std::max(mpfr_get_exp(truth.get()) - 53, -1074L);
  const auto relative = (error / abs(truth)).to<double>();
  return {error.to<double>(MPFR_RNDU), relative, ldexp(error, -spacing).to<double>(),
          static_cast<int>(std::clamp(-std::log10(relative), 0.0, 17.0))};
}

}  // namespace detail
}  // namespace probdp
