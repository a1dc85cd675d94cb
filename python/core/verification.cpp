// check_model and verify.
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "job.hpp"
#include "probdp/verify/verify.hpp"
#include "probdp/verify/verify_function.hpp"

namespace probdp::python {
namespace {

nb::list findings_of(const std::vector<Finding>& findings) {
  constexpr std::array kinds{"bad_state", "inconsistent", "never_absorbed", "keeps_growing",
                             "rounding_dust"};
  nb::list all;
  for (const Finding& each : findings) {
    all.append(nb::make_tuple(kinds.at(underlying(each.kind)), each.state, each.path, each.message,
                              each.fatal()));
  }
  return all;
}

nb::tuple check_job(const Job& job, nb::handle watch) {
  constexpr std::uint64_t usual_states = 1'000'000;
  const Problem problem = job.problem();
  const std::uint64_t most = problem.options.max_states;
  const ModelCheck check =
      unlocked(watch, [&] { return check_problem(problem, most != 0 ? most : usual_states); });
  return nb::make_tuple(findings_of(check.findings), check.states, describe(check));
}

/// A float, an int or a Fraction; or a Decimal, which is a point with more digits.
Item claim_of(nb::handle x) {
  if (PyFloat_Check(x.ptr()) != 0) return bare_item(PyFloat_AS_DOUBLE(x.ptr()));
  if (PyLong_Check(x.ptr()) != 0) return whole_item(rational_of(x));
  if (x.type().is(package().fraction)) return fraction_item(rational_of(x));
  return {.number = Format().answer(x, x, x)};
}

/// The type of a claim says how it is judged, unless the caller named an exact one.
Problem in_doubles(const Job& job) {
  Problem problem = job.problem();
  problem.arithmetic = arithmetic_of<double>();
  return problem;
}

nb::tuple verify_job(const Job& job, nb::handle claim, double absolute, double relative,
                     bool every_state, nb::handle watch) {
  Inquiry inquiry{.tolerance = {absolute, relative},
                  .every_state = every_state,
                  .arithmetic = job.posed().arithmetic};
  if (!claim.is_none()) inquiry.claim = claim_of(claim);
  const Problem problem = in_doubles(job);
  const Verification report = unlocked(watch, [&] { return verify_problem(problem, inquiry); });
  require_value(!report.findings.empty() || may_have_value(*problem.source));
  return nb::make_tuple(report.ok(), report.exact ? fraction_of(*report.exact) : nb::none(),
                        report.reference, findings_of(report.findings), describe(report));
}

/// None if each claim is the value of its job.
nb::object judge_claims(const nb::list& claimed, const std::vector<const Job*>& jobs,
                        nb::handle settings, double absolute, double relative, bool worst,
                        nb::handle watch) {
  Items claims;
  for (const nb::handle claim : claimed) claims.push_back(claim_of(claim));
  std::vector<Problem> problems;
  problems.reserve(jobs.size());
  for (const Job* job : jobs) problems.push_back(in_doubles(*job));
  const Arithmetic asked = read_settings(settings).first.arithmetic;
  const Trial trial{.tolerance = {absolute, relative}, .worst = worst};
  const std::optional<Mismatch> wrong =
      unlocked(watch, [&] { return compare_with_problems(claims, problems, asked, trial); });
  for (const Problem& problem : problems) require_value(may_have_value(*problem.source));
  if (!wrong) return nb::none();
  return nb::make_tuple(wrong->index, wrong->reference, wrong->error.absolute,
                        wrong->error.relative, wrong->message);
}

}  // namespace

void bind_verification(nb::module_& module) {
  const auto any = nb::arg().none();
  const nb::arg some;
  module.def("check_model", check_job, some, any)
      .def("verify_model", verify_job, some, any, some, some, some, any)
      .def("judge_claims", judge_claims, some, some, some, some, some, some, any);
}

}  // namespace probdp::python
