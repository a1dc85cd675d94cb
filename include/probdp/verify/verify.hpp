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

inline StatesCheck check_states(const Source& source, const Solution& pulled,
                                const Solution& reference) {
  const Column& rounded = *pulled.columns[0];
  const Column& truths = *reference.columns[0];
  StatesCheck check;
  Node worst = no_node;
  for (const Node state : listed_states(pulled)) {
    if (!truths.has(state)) continue;
    ++check.states;
    const Estimate x = as_estimate(rounded.at(state));
    const Answer truth = truths.at(state);
    const Discrepancy error = discrepancy(x.value.to<double>(), truth);
    const bool holds = may_enclose(x.lower, x.upper, truth);
    if (check.bounds_hold &&
        (!holds || worst == no_node || error.relative > check.error.relative)) {
      worst = state;
      check.error = error;
      check.bounds_hold = holds;
    }
  }
  if (worst != no_node) check.worst = source.name(worst);
  return check;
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

/// Runs `attempt`, unless it turns out to be beyond a limit.
void if_affordable(auto attempt) {
  try {
    attempt();
  } catch (const LimitError&) {  // NOLINT(bugprone-empty-catch): the engine does not apply
  }
}

/// Pull has been checked. With choices the other engines follow its policy.
void check_other_engines(ProblemType auto& problem, Verification& report, const Answer& reference) {
  const auto run = [&](Engine engine, std::uint64_t most_states) {
    auto other = problem;
    other.engine = engine;
    if (most_states != 0) other.options.max_states = most_states;
    report.checks.push_back(check_engine(engine, solve(other), reference));
  };
  try {
    run(Engine::paths, 50'000);
  } catch (const Cancelled&) {
    throw;
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): too many paths, or an endless one
  }
  if_affordable([&] {
    auto best = problem;
    best.options.max_states = 2'000'000;
    follow_best(problem, best);
    if (infinite_sign(reference) == 0) {
      if_affordable([&] { report.simulation = Simulator(problem, {}).run(100'000, 1'000'000); });
    }
    if (problem.policy_is_proven) run(Engine::push, 0);  // any other may miss by a hair
  });
}

Verification verify_problem(ProblemType auto problem, const Inquiry& inquiry) {
  require_ieee_arithmetic();
  Verification report;
  report.findings = ModelChecker(problem, 200'000).run().findings;
  if (!report.ok()) return report;
  if (problem.source->shape().shortcut || problem.options.negligible > 0) {
    std::erase_if(report.findings,
                  [](const Finding& f) { return f.kind == Finding::Kind::keeps_growing; });
  }

  problem.engine = inquiry.every_state ? Engine::pull : problem.usual_engine();
  const Solution reference = solve_reference(problem);
  require_value(reference.has_value);
  describe_reference(report, reference.value);
  problem.engine = Engine::pull;
  const Solution pulled = solve(problem);
  report.checks.push_back(check_engine(Engine::pull, pulled, reference.value));
  if (inquiry.every_state) {
    report.every_state = check_states(*problem.source, pulled, reference);
  }
  check_other_engines(problem, report, reference.value);
  if (inquiry.claim) {
    report.claim = {
        inquiry.claim->bits() > 64 ? decimal(*inquiry.claim, 40) : shortest_decimal(*inquiry.claim),
        accepts(inquiry.tolerance, *inquiry.claim, reference.value),
        discrepancy(*inquiry.claim, reference.value)};
  }
  return report;
}

}  // namespace detail

/// Checks the model, solves it in double with every engine that applies, and compares each with a
/// reference: exact if that takes some seconds at most, else BigFloat with its own bounds.
template <detail::ModelClass M>
Verification verify(const M& model, const Options& options = {}, const Checks& checks = {}) {
  if constexpr (detail::check_trait<M>()) {
    detail::Inquiry inquiry{.tolerance = checks.tolerance, .every_state = checks.every_state};
    if (checks.claim) inquiry.claim = *checks.claim;
    return detail::verify_problem(detail::problem_in<double>(model, options), inquiry);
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
      detail::Problem problem = detail::problem_in<double>(model, trial.options);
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
