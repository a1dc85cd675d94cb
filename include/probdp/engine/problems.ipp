#pragma once

#include "probdp/engine/closer.hpp"
#include "probdp/engine/problems.hpp"
#include "probdp/number/build.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE Problem pose(std::shared_ptr<const Source> source, const Options& options,
                                  Engine engine, const Arithmetic& arithmetic) {
  Problem problem{
      .source = std::move(source), .engine = engine, .arithmetic = arithmetic, .options = options};
  CloserSolves::apply(problem);
  return problem;
}

PROBDP_COMPILED_ONCE Shared<Solution> solve_source(std::shared_ptr<const Source> source,
                                                   const Options& options, Engine engine,
                                                   const Arithmetic& arithmetic, Goal goal,
                                                   bool weighs_actions) {
  Problem problem = pose(std::move(source), options, engine, arithmetic);
  problem.goal = goal;
  problem.whole_table = goal == Goal::visits || goal == Goal::long_run ||
                        (goal == Goal::value && problem.solves_every_state());
  problem.weighs_actions = weighs_actions;
  return share<Solution>(solve(problem));
}

PROBDP_COMPILED_ONCE Problem AnyModel::operator()(Problem problem) const {
  const std::shared_ptr<Source> source =
      make_source(model, problem.options, discount.value_or(1) != 1);
  if (discount) source->add_discount(Given(*discount));
  if (event) source->add_event([test = event, &own = *source](Node s) { return test(own, s); });
  problem.source = source;
  return problem;
}

PROBDP_COMPILED_ONCE void follow_best(Problem& problem, Problem best) {
  if (!problem.has_choices()) return;
  best.engine = Engine::pull;
  best.goal = Goal::value;
  best.keep_policy = best.proves_policy = true;
  best.shortcuts = best.whole_table = best.names_loop = false;
  Solution solution = solve(best);
  problem.policy_is_proven = solution.policy_is_proven;
  problem.policy = std::make_shared<const Policy>(std::move(solution.policy));
}

PROBDP_COMPILED_ONCE const char* engine_name(Engine engine) {
  if (engine == Engine::paths) return "paths";
  return engine == Engine::push ? "push" : "pull";
}

PROBDP_COMPILED_ONCE Problem to_digits(Problem problem, long digits) {
  constexpr long guard_bits = 40;
  const long bits = (digits + 2) * 3322 / 1000 + 1;
  problem.arithmetic = {.bits = bits + guard_bits};
  problem.fine_tolerance = ldexp(Wide(1.0), -bits);
  return problem;
}

PROBDP_COMPILED_ONCE Solution solve_for_digits(Problem problem) {
  const Wide wanted = problem.tolerance();
  Wide tolerance = wanted;
  for (int retries = 3;; --retries) {
    Solution solution = solve(problem);
    if (problem.goal == Goal::long_run) {
      solution.value = solution.mean_payoff;
      solution.tight = solution.tight && !solution.met_bounds;  // it spoke of the shares alone
    }
    auto* estimate = std::get_if<Estimate>(&solution.value);
    if (estimate == nullptr || estimate->width() <= wanted * estimate->least_size()) {
      solution.tight = true;
      return solution;
    }
    if (retries == 0 || !solution.tight || problem.options.negligible > 0) {
      if (estimate->least_size().zero() && solution.tight) estimate->value = 0.0;
      return solution;
    }
    problem.fine_tolerance = tolerance = tolerance * tolerance;
  }
}

PROBDP_COMPILED_ONCE Problem in_fractions(Problem problem) {
  problem.arithmetic = {.kind = Arithmetic::Kind::exact};
  problem.binary_inputs = true;
  return problem;
}

}  // namespace probdp::detail
