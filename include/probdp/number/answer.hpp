// A computed number with its type erased, so that what follows a solver is compiled only once.
#pragma once

#include <cstdint>
#include <limits>
#include <variant>

#include "probdp/number/wide.hpp"

namespace probdp::detail {

/// The true value lies in [lower, upper].
struct Estimate {
  Wide value;
  Wide lower;
  Wide upper;

  static Estimate around(const Wide& mid, const Wide& radius);
  static Estimate of(const Rational& x, long bits);

  Wide width() const;
  Wide greatest_size() const;
  Wide least_size() const;
};

struct Infinity {
  int sign = 1;
};

struct Residue {
  std::uint64_t value = 0;
};

using Answer = std::variant<Estimate, Rational, Residue, Infinity>;

inline int infinite_sign(const Answer& answer) {
  const auto* infinity = std::get_if<Infinity>(&answer);
  return infinity == nullptr ? 0 : infinity->sign;
}

/// Exactly so, with no width.
bool is_zero(const Answer& answer);

/// Of two finite answers of one kind. `prime` is for residues.
Answer sum_of(const Answer& x, const Answer& y, std::uint64_t prime);

/// The same. `by` is not 0, and not negative.
Answer quotient(const Answer& x, const Answer& by, std::uint64_t prime);

/// The mean square less the square of the mean.
Answer variance_from(const Answer& mean, const Answer& square, std::uint64_t prime);

[[noreturn]] void reject_infinite();

/// `mode` picks the lower bound (MPFR_RNDD), the value or the upper bound (MPFR_RNDU).
template <Number T>
T to_number(const Answer& answer, mpfr_rnd_t mode = MPFR_RNDN) {
  const int infinite = infinite_sign(answer);
  if constexpr (FloatingNumber<T>) {
    if (infinite != 0) return Wide(infinite * std::numeric_limits<double>::infinity()).to<T>();
    const auto& estimate = std::get<Estimate>(answer);
    if (mode == MPFR_RNDN) return estimate.value.to<T>();
    return (mode == MPFR_RNDD ? estimate.lower : estimate.upper).template to<T>(mode);
  } else {
    if (infinite != 0) reject_infinite();
    if constexpr (prime_of<T> != 0) {
      return std::get<Residue>(answer).value;
    } else {
      return std::get<Rational>(answer);
    }
  }
}

}  // namespace probdp::detail
