// The truth that a number is compared with.
#pragma once

#include "probdp/engine/problems.hpp"
#include "probdp/io/decimal.hpp"
#include "probdp/verify/item.hpp"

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
/// Of a reference, in a report.
inline constexpr long shown_digits = 40;
/// A fraction is rounded to so many before it is held to a tolerance.
inline constexpr long bits_for_fractions = 256;

inline constexpr Discrepancy infinite_discrepancy{std::numeric_limits<double>::infinity(),
                                                  std::numeric_limits<double>::infinity(),
                                                  std::numeric_limits<double>::infinity(), 0};

/// Nothing if it takes more than some seconds.
std::optional<Solution> solve_if_quick_in_fractions(const Problem& problem);

/// That, or else floating point with bounds of its own.
Solution solve_reference(const Problem& problem);

/// The value as a fraction or a residue, whatever that costs.
Item solve_for_item(Problem problem, const Arithmetic& arithmetic);

/// Neither of these takes a residue.
Estimate as_estimate(const Answer& answer);
double nearest_double(const Answer& answer);

/// "the value is only known to lie from ... to ..."
std::string range_text(const Estimate& estimate);

/// Whether the reference leaves it possible that the truth lies from `lower` to `upper`.
bool may_enclose(const Wide& lower, const Wide& upper, const Answer& reference);

Discrepancy discrepancy(const Wide& x, const Answer& reference);
Discrepancy discrepancy(const Rational& x, const Rational& truth);

/// Nothing if the reference is too wide to tell.
std::optional<bool> is_within(const Tolerance& tolerance, const Wide& claim,
                              const Answer& reference);

}  // namespace detail
}  // namespace probdp
