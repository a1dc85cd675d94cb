// The truth that a double is compared with.
#pragma once

#include "probdp/engine/problems.hpp"
#include "probdp/io/decimal.hpp"

namespace probdp {

/// How far a number is from the truth.
struct Discrepancy {
  double absolute = 0;
  double relative = 0;  ///< Infinite if the truth is 0 and the number is not.
  double ulps = 0;      ///< In spacings of doubles at the truth.
  int digits = 17;      ///< Correct significant digits, at most 17.
};

/// A number is accepted if it is within either error of the truth.
struct Tolerance {
  double absolute = 0;
  double relative = 1e-9;

  /// "An absolute or relative error of at most `error`".
  static Tolerance as_judges(double error) { return {error, error}; }
};

namespace detail {

inline constexpr long reference_digits = 50;

/// Exact if that takes no more than some seconds, else floating point with bounds of its own.
Solution solve_reference(const Problem& problem);

Estimate as_estimate(const Answer& answer);

/// Whether the reference leaves it possible that the truth lies from `lower` to `upper`.
bool may_enclose(const Wide& lower, const Wide& upper, const Answer& reference);

Discrepancy discrepancy(const Wide& x, const Answer& reference);

/// Throws if the reference is too wide to tell, which takes a truncated model or a tolerance near
/// 0.
bool accepts(const Tolerance& tolerance, const Wide& claim, const Answer& reference);

}  // namespace detail
}  // namespace probdp
