#pragma once

#include <ranges>

#include "probdp/engine/engines.hpp"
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

/// `Checks`, with a claim of any size and precision.
struct Inquiry {
  std::optional<Wide> claim = std::nullopt;
  Tolerance tolerance = {};
  bool every_state = false;
};

void describe_reference(Verification& report, const Answer& reference);
Verification verify_problem(Problem problem, const Inquiry& inquiry);

}  // namespace detail

/// Checks the model, solves it in double with every engine that applies, and compares each with a
/// reference: exact if that takes some seconds at most, else BigFloat with its own bounds.
template <detail::ModelClass M>
Verification verify(const M& model, const Options& options = {}, const Checks& checks = {}) {
  if constexpr (detail::check_trait<M>()) {
    detail::Inquiry inquiry{.tolerance = checks.tolerance, .every_state = checks.every_state};
    if (checks.claim) inquiry.claim = *checks.claim;
    return detail::verify_problem(detail::problem_in_doubles(model, options), inquiry);
  } else {
    return {};
  }
}

/// How to judge a function.
struct Trial {
  Tolerance tolerance = {};
  /// Try every parameter and return the largest relative error, in place of the first disagreement.
  bool worst = false;
  Options options = {};
};

/// A parameter at which a function is wrong. Print it with `<<`.
template <class Parameter>
struct Disagreement {
  Parameter parameter;
  double claim = 0;
  std::string reference;  ///< The true value, to 40 digits.
  Discrepancy error;

  friend std::ostream& operator<<(std::ostream& out, const Disagreement& found) {
    return out << "at " << detail::describe(found.parameter) << " the function gives "
               << detail::shortest_decimal(found.claim) << ", but the value is " << found.reference
               << ": off by " << detail::discrepancy_text(found.error);
  }
};

/// Compares `function(p)` with the value of `model_for(p)` for each p. Nothing if they all agree.
template <std::ranges::input_range Parameters, class ModelFor, class Function,
          class Parameter = std::ranges::range_value_t<Parameters>>
  requires std::invocable<ModelFor&, const Parameter&> &&
           std::invocable<Function&, const Parameter&>
std::optional<Disagreement<Parameter>> verify(const Parameters& parameters, ModelFor model_for,
                                              Function function, const Trial& trial = {}) {
  std::optional<Disagreement<Parameter>> found;
  if constexpr (detail::check_trait<std::invoke_result_t<ModelFor&, const Parameter&>>()) {
    for (const Parameter& parameter : parameters) {
      const auto model = model_for(parameter);
      detail::Problem problem = detail::problem_in_doubles(model, trial.options);
      problem.engine = problem.usual_engine();
      const detail::Solution truth = detail::solve_reference(problem);
      detail::require_value(truth.has_value);
      const auto claim = static_cast<double>(function(parameter));
      const Discrepancy error = detail::discrepancy(claim, truth.value);
      if (detail::accepts(trial.tolerance, claim, truth.value)) continue;
      if (found && error.relative <= found->error.relative) continue;
      found = {parameter, claim, detail::decimal(detail::as_estimate(truth.value).value, 40),
               error};
      if (!trial.worst) break;
    }
  }
  return found;
}

}  // namespace probdp
