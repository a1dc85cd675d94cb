// Verifies one model, and a number that is claimed for it.
#pragma once

#include "probdp/engine/engines.hpp"
#include "probdp/verify/comparison.hpp"
#include "probdp/verify/report.hpp"

namespace probdp {

/// What `verify` does besides checking the engines.
struct Checks {
  /// A number to judge, such as the output of your own program.
  std::optional<double> claim = std::nullopt;
  Tolerance tolerance = {};
  /// Compare the value of every state, and name the worst.
  bool every_state = false;
};

namespace detail {

/// Nothing else converts to it, so the type of `.claim` in braces picks the overload of `verify`.
struct ExactClaim {
  template <class T>
    requires(std::same_as<T, Rational> || std::same_as<T, Ratio> || prime_of<T> != 0)
  ExactClaim(const T& x) : item(item_of(x)) {}

  Item item;
};

}  // namespace detail

/// In place of `Checks`, for a claim that must be exactly right.
struct ExactChecks {
  /// A Rational, a Ratio or a Modular.
  detail::ExactClaim claim;
};

namespace detail {

/// Either kind of checks, with a claim of any size and precision.
struct Inquiry {
  std::optional<Item> claim = std::nullopt;
  Tolerance tolerance = {};
  bool every_state = false;
  /// Exact asks for a reference in fractions, whatever it costs. Modular checks a residue in place
  /// of the doubles.
  Arithmetic arithmetic = {};
};

Inquiry inquiry_for(const Checks& checks);
Inquiry inquiry_for(const ExactChecks& checks);

void describe_reference(Verification& report, const Answer& reference);
ClaimCheck check_claim(const Item& claim, const Item& truth, const Leniency& leniency);
Verification verify_problem(Problem problem, const Inquiry& inquiry);

}  // namespace detail

/// Checks the model, solves it in double with every engine that applies, and compares each with a
/// reference: exact if that takes some seconds at most, else BigFloat with its own bounds.
template <detail::ModelClass M>
Verification verify(const M& model, const Options& options = {}, const Checks& checks = {}) {
  if constexpr (detail::check_trait<M>()) {
    return detail::verify_problem(detail::problem_in_doubles(model, options),
                                  detail::inquiry_for(checks));
  } else {
    return {};
  }
}

/// The same for `{.claim = fraction}`, with a reference that is always exact. For `{.claim =
/// residue}` it solves modulo that prime, and not in double.
template <detail::ModelClass M>
Verification verify(const M& model, const Options& options, const ExactChecks& checks) {
  if constexpr (detail::check_trait<M>()) {
    return detail::verify_problem(detail::problem_in_doubles(model, options),
                                  detail::inquiry_for(checks));
  } else {
    return {};
  }
}

}  // namespace probdp
