#pragma once

#include "probdp/number/build.hpp"
#include "probdp/verify/report.hpp"

namespace probdp {

PROBDP_COMPILED_ONCE bool Verification::ok() const {
  return std::ranges::none_of(findings, &Finding::fatal) &&
         std::ranges::all_of(checks, &EngineCheck::bounds_hold) &&
         (!every_state || every_state->bounds_hold) && (!claim || claim->accepted) &&
         (!residue || residue->holds);
}

}  // namespace probdp

namespace probdp::detail {

PROBDP_COMPILED_ONCE std::ostream& field(std::ostream& out, std::string label) {
  label.resize(std::max<std::size_t>(label.size() + 1, 12), ' ');
  return out << label;
}

PROBDP_COMPILED_ONCE std::string discrepancy_text(const Discrepancy& error) {
  return decimal(error.absolute, 2) + " (relative " + decimal(error.relative, 2) + ", " +
         decimal(error.ulps, 2) + " ulps, " + std::to_string(error.digits) + " digits correct)";
}

PROBDP_COMPILED_ONCE AnswerText simulation_text(const Simulation& run) {
  return {decimal(run.value, 7), decimal(run.low, 7, MPFR_RNDD), decimal(run.high, 7, MPFR_RNDU)};
}

inline const char* holds_text(bool holds) { return holds ? "hold" : "DO NOT HOLD"; }

}  // namespace probdp::detail

namespace probdp {

PROBDP_COMPILED_ONCE std::ostream& operator<<(std::ostream& out, const Simulation& simulation) {
  const auto [value, low, high] = detail::simulation_text(simulation);
  return out << value << ", probably in [" << low << ", " << high << "] (" << simulation.runs
             << " runs)";
}

PROBDP_COMPILED_ONCE std::ostream& operator<<(std::ostream& out, const Verification& report) {
  using namespace detail;
  for (const Finding& finding : report.findings) {
    field(out, finding.fatal() ? "MISTAKE" : "note") << finding;
  }
  for (const EngineCheck& check : report.checks) {
    const auto text = estimate_text({check.value, check.lower, check.upper}, 0);
    field(out, "double") << text.value << " (" << check.method << ")\n";
    field(out, "  bounds") << '[' << text.lower << ", " << text.upper << "] "
                           << holds_text(check.bounds_hold) << '\n';
    field(out, "  error") << discrepancy_text(check.error) << '\n';
  }
  if (const auto& residue = report.residue) {
    field(out, "residue") << residue->value << " modulo " << residue->prime << " ("
                          << residue->method << ')'
                          << (residue->holds ? "\n" : " DIFFERS from that of the exact value\n");
  }
  if (report.simulation) field(out, "simulation") << *report.simulation << '\n';
  if (const auto& all = report.every_state) {
    field(out, "states") << "in all " << all->states << ", the bounds "
                         << holds_text(all->bounds_hold) << '\n';
    field(out, "  worst") << all->worst << ": " << discrepancy_text(all->error) << '\n';
  }
  if (report.exact) field(out, "exact") << report.exact->str() << '\n';
  if (!report.source.empty()) {
    field(out, "reference") << report.reference << " (" << report.source << ")\n";
  }
  if (report.claim) {
    field(out, "claim") << report.claim->claim
                        << (report.claim->accepted ? " is accepted\n" : " is WRONG\n");
    if (!report.residue) field(out, "  error") << discrepancy_text(report.claim->error) << '\n';
    if (!report.claim->remark.empty()) field(out, "  remark") << report.claim->remark << '\n';
  }
  return field(out, "verdict") << (report.ok() ? "verified" : "FAILED") << '\n';
}

}  // namespace probdp
