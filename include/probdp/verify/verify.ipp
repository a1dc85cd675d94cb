#pragma once

#include "probdp/engine/simulator.hpp"
#include "probdp/number/build.hpp"
#include "probdp/number/wording.hpp"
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
  report.reference = decimal(as_estimate(reference).value, shown_digits);
  report.source = "exact arithmetic";
  if (const auto* exact = std::get_if<Rational>(&reference)) report.exact = *exact;
  if (const auto* estimate = std::get_if<Estimate>(&reference)) {
    report.source = std::string(worded("BigFloat", "high precision")) + ", proven to within " +
                    decimal(estimate->width(), 2, MPFR_RNDU) +
                    "; exact arithmetic costs too much here, or the model is not exact";
  }
}

PROBDP_COMPILED_ONCE Inquiry inquiry_for(const Checks& checks) {
  Inquiry inquiry{.tolerance = checks.tolerance, .every_state = checks.every_state};
  if (checks.claim) inquiry.claim = bare_item(*checks.claim);
  return inquiry;
}

PROBDP_COMPILED_ONCE Inquiry inquiry_for(const ExactChecks& checks) {
  const Item& claim = checks.claim.item;
  const auto kind = claim.prime != 0 ? Arithmetic::Kind::modular : Arithmetic::Kind::exact;
  return {.claim = claim, .arithmetic = {.kind = kind, .prime = claim.prime}};
}

PROBDP_COMPILED_ONCE ClaimCheck check_claim(const Item& claim, const Item& truth,
                                            const Leniency& leniency) {
  const Comparison comparison = decide(claim, truth, leniency);
  return {item_text(claim, shown_digits), comparison.accepted, error_of(comparison),
          comparison.remark};
}

/// Returns the true value.
inline Item check_doubles(Problem problem, const Inquiry& inquiry, Verification& report) {
  require_ieee_arithmetic();
  problem.engine = inquiry.every_state ? Engine::pull : problem.usual_engine();
  Problem exact = problem;
  exact.arithmetic = inquiry.arithmetic;
  const Solution reference = exact.is_floating() ? solve_reference(problem) : solve(exact);
  require_value(reference.has_value);
  describe_reference(report, reference.value);
  problem.engine = Engine::pull;
  const Solution pulled = solve(problem);
  report.checks.push_back(check_engine(Engine::pull, pulled, reference.value));
  if (inquiry.every_state) {
    report.every_state = check_states(*problem.source, pulled, reference);
  }
  check_other_engines(problem, report, reference.value);
  return {exact.is_floating() ? Item::Kind::decimal : Item::Kind::fraction, reference.value};
}

/// The same for a residue.
inline Item check_residue(Problem problem, const Arithmetic& modular, Verification& report) {
  problem.engine = problem.usual_engine();
  problem.arithmetic = modular;
  const Solution solution = solve(problem);
  Item residue = solved_item(solution, modular.kind, modular.prime);
  report.residue = {modular.prime, item_text(residue, 0), solution.method};
  try {
    if (const std::optional<Solution> exact = solve_if_quick_in_fractions(problem)) {
      describe_reference(report, exact->value);
      report.residue->holds = decide(residue, {Item::Kind::fraction, exact->value}, {}).accepted;
    }
  } catch (const Cancelled&) {
    throw;
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): chances that are residues have no other
  }
  return residue;
}

PROBDP_COMPILED_ONCE Verification verify_problem(Problem problem, const Inquiry& inquiry) {
  const bool is_modular = inquiry.arithmetic.kind == Arithmetic::Kind::modular;
  Verification report;
  report.findings = check_problem(problem, 200'000).findings;
  if (!report.ok()) return report;
  if (problem.source->shape().shortcut || problem.options.negligible > 0) {
    std::erase_if(report.findings,
                  [](const Finding& f) { return f.kind == Finding::Kind::keeps_growing; });
  }
  const Item truth = is_modular ? check_residue(problem, inquiry.arithmetic, report)
                                : check_doubles(problem, inquiry, report);
  if (inquiry.claim) report.claim = check_claim(*inquiry.claim, truth, {inquiry.tolerance});
  return report;
}

}  // namespace probdp::detail
