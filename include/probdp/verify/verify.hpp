#pragma once

#include <iomanip>
#include <ostream>

#include "probdp/verify/reference.hpp"

namespace probdp {

/// One engine's double beside the reference.
struct EngineCheck {
  std::string engine;
  std::string method;
  double value = 0;
  double lower = 0;
  double upper = 0;
  bool bounds_hold = false;
  Discrepancy error;
};

/// What `verify` found. Print it with `<<`.
struct Verification {
  /// The true value, if exact arithmetic was affordable and the value is finite.
  std::optional<Rational> exact;
  /// The true value in decimal, to 40 digits.
  std::string reference;
  /// How the reference was found, in words.
  std::string source;
  std::vector<EngineCheck> checks;

  /// Whether every check passed.
  bool ok() const { return std::ranges::all_of(checks, &EngineCheck::bounds_hold); }
};

namespace detail {

inline EngineCheck check_engine(Engine engine, const Solution& solution, const Answer& reference) {
  const auto value = to_number<double>(solution.value);
  const auto lower = to_number<double>(solution.value, MPFR_RNDD);
  const auto upper = to_number<double>(solution.value, MPFR_RNDU);
  return {engine_name(engine),
          solution.method,
          value,
          lower,
          upper,
          may_enclose(lower, upper, reference),
          discrepancy(value, reference)};
}

inline void describe_reference(Verification& report, const Answer& reference) {
  report.reference = decimal(as_estimate(reference).value, 40);
  report.source = "exact arithmetic";
  if (const auto* exact = std::get_if<Rational>(&reference)) report.exact = *exact;
  if (const auto* estimate = std::get_if<Estimate>(&reference)) {
    report.source = "BigFloat, proven to within " + decimal(estimate->width(), 2, MPFR_RNDU) +
                    "; exact arithmetic costs too much here";
  }
}

Verification verify_any(const std::same_as<AnyModel> auto& model, const Options& options,
                        Question question = Question::value) {
  const Shape shape = model.shape();
  const bool forward = !shape.choices && (options.steps || shape.steps);
  Request request{.engine = forward ? Engine::push : Engine::pull, .options = options};
  request.question = question;
  const Solution reference = solve_reference(model, request).solution;
  require_value(reference);
  Verification report;
  describe_reference(report, reference.value);
  request.arithmetic = arithmetic_of<double>();
  for (const Engine engine : {request.engine, forward ? Engine::pull : Engine::push}) {
    if (engine == Engine::push && shape.choices) continue;
    request.engine = engine;
    report.checks.push_back(check_engine(engine, model.solve(request).solution, reference.value));
  }
  return report;
}

inline std::ostream& field(std::ostream& out, std::string label) {
  label.resize(std::max<std::size_t>(label.size() + 1, 12), ' ');
  return out << label;
}

inline std::string discrepancy_text(const Discrepancy& error) {
  return decimal(error.absolute, 2) + " (relative " + decimal(error.relative, 2) + ", " +
         decimal(error.ulps, 2) + " ulps, " + std::to_string(error.digits) + " digits correct)";
}

}  // namespace detail

inline std::ostream& operator<<(std::ostream& out, const Verification& report) {
  using detail::field;
  for (const EngineCheck& check : report.checks) {
    const auto text = detail::estimate_text({check.value, check.lower, check.upper}, 0);
    field(out, "double") << text.value << " (" << check.method << ")\n";
    field(out, "  bounds") << '[' << text.lower << ", " << text.upper << "] "
                           << (check.bounds_hold ? "hold" : "DO NOT HOLD") << '\n';
    field(out, "  error") << detail::discrepancy_text(check.error) << '\n';
  }
  if (report.exact) field(out, "exact") << report.exact->str() << '\n';
  field(out, "reference") << report.reference << " (" << report.source << ")\n";
  return field(out, "verdict") << (report.ok() ? "verified" : "FAILED") << '\n';
}

/// Solves in double with every engine that applies, and compares each with the exact value.
template <detail::ModelClass M>
Verification verify(const M& model, const Options& options = {}) {
  if constexpr (detail::check_trait<M>()) {
    return detail::verify_any(detail::AnyModel::borrow(model), options);
  } else {
    return {};
  }
}

}  // namespace probdp
