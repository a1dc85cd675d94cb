#pragma once

#include "probdp/engine/simulator.hpp"
#include "probdp/number/build.hpp"
#include "probdp/verify/verify.hpp"

namespace probdp::detail {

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

/// Runs `attempt`, unless it turns out to be beyond a limit.
void if_affordable(auto attempt) {
  try {
    attempt();
  } catch (const LimitError&) {  // NOLINT(bugprone-empty-catch): the engine does not apply
  }
}

/// Pull has been checked. With choices the other engines follow its policy.
inline void check_other_engines(Problem& problem, Verification& report, const Answer& reference) {
  const auto run = [&](Engine engine, std::uint64_t most_states) {
    Problem other = problem;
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
    Problem best = problem;
    best.options.max_states = 2'000'000;
    follow_best(problem, best);
    if (infinite_sign(reference) == 0) {
      if_affordable([&] { report.simulation = Simulator(problem, {}).run(100'000, 1'000'000); });
    }
    if (problem.policy_is_proven) run(Engine::push, 0);  // any other may miss by a hair
  });
}

PROBDP_COMPILED_ONCE void describe_reference(Verification& report, const Answer& reference) {
  report.reference = decimal(as_estimate(reference).value, 40);
  report.source = "exact arithmetic";
  if (const auto* exact = std::get_if<Rational>(&reference)) report.exact = *exact;
  if (const auto* estimate = std::get_if<Estimate>(&reference)) {
    report.source = "BigFloat, proven to within " + decimal(estimate->width(), 2, MPFR_RNDU) +
                    "; exact arithmetic costs too much here";
  }
}

PROBDP_COMPILED_ONCE Verification verify_problem(Problem problem, const Inquiry& inquiry) {
  require_ieee_arithmetic();
  Verification report;
  report.findings = check_problem(problem, 200'000).findings;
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

}  // namespace probdp::detail
