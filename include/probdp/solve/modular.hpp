// Solves modulo a prime. Residues have no order and a pivot may vanish, so choices are proven in
// another arithmetic, and a division by the prime is tried again in fractions.
#pragma once

#include "probdp/solve/given.hpp"
#include "probdp/solve/policy.hpp"

namespace probdp::detail {

inline Answer reduce(const Answer& answer, std::uint64_t prime) {
  const auto* exact = std::get_if<Rational>(&answer);
  return exact == nullptr ? answer : Residue{residue_of(*exact, prime)};
}

class ReducedColumn final : public Column {
 public:
  ReducedColumn(std::shared_ptr<const Column> exact, std::uint64_t prime)
      : exact_(std::move(exact)), prime_(prime) {}

  bool has(Node state) const override { return exact_->has(state); }
  std::vector<Node> states() const override { return exact_->states(); }
  Answer at(Node state) const override { return reduce(exact_->at(state), prime_); }

 private:
  std::shared_ptr<const Column> exact_;
  std::uint64_t prime_;
};

inline Solution reduce(Solution exact, std::uint64_t prime) {
  exact.value = reduce(exact.value, prime);
  for (Answer* part : {&exact.unfinished, &exact.endless, &exact.dropped, &exact.mean_payoff}) {
    *part = reduce(*part, prime);
  }
  for (auto& column : exact.columns) column = std::make_shared<ReducedColumn>(column, prime);
  for (ActionValues& step : exact.action_values) {
    if (step.values) step.values = std::make_shared<ReducedColumn>(step.values, prime);
  }
  exact.method += ", in fractions";
  note_method(Method::residues_by_fractions);
  return exact;
}

/// Follows a policy that bounds prove, wherever it leads. Nothing if they leave a doubt.
std::optional<Solution> follow_proven_policy(const Problem& problem, const ResidueField auto& field,
                                             long bits) {
  if (fast_math_in_program) return std::nullopt;
  try {
    Problem following = problem;
    following.keep_policy = true;
    Solution best = solve_in_bits(following, bits);
    best.columns.clear();
    following.policy = borrow(best.policy);
    following.proven_only = true;
    following.endless_sign = best.endless_sign;
    Solution solution = solve_in(field, following);
    solution.policy = std::move(best.policy);
    solution.method += ", under a policy proven by bounds";
    note_method(Method::policy_by_bounds);
    return solution;
  } catch (const Doubt&) {
    return std::nullopt;
  } catch (const NeedsPrecision&) {
    return std::nullopt;
  }
}

Solution solve_in_residues(const Problem& problem, const ResidueField auto& field) {
  if (!problem.has_choices()) return solve_in(field, problem);
  // A policy that is followed says nothing of the other actions.
  if (problem.engine == Engine::paths || problem.weighs_actions) {
    return reduce(solve_in(Fractions(), problem), field.prime());
  }
  try {  // a small job is quickest in fractions, which also settle every tie
    return reduce(solve_in(Fractions(), within_budget(problem, tuning.modular_policy_work)),
                  field.prime());
  } catch (const LimitError&) {
    for (const long bits : {Balls<double>::bits(), policy_proof_bits}) {
      if (auto solution = follow_proven_policy(problem, field, bits)) return std::move(*solution);
    }
  }
  return reduce(solve_in(Fractions(), problem), field.prime());
}

inline Solution solve_modular(const Problem& problem) {
  constexpr double most_exact_work = 2e8;
  const std::uint64_t prime = problem.arithmetic.prime;
  try {
    return prime < Modulus::least_wide ? solve_in_residues(problem, Residues(prime))
                                       : solve_in_residues(problem, WideResidues(prime));
  } catch (const NoInverse& failure) {
    std::optional<Solution> exact;
    try {
      exact = problem.engine == Engine::paths
                  ? solve_in(Fractions(), problem)
                  : solve_in(Fractions(), within_budget(problem, most_exact_work));
    } catch (const Cancelled&) {
      throw;
    } catch (const ImpossibleEvent&) {
      throw;
    } catch (const Error&) {
      throw failure;
    }
    return reduce(std::move(*exact), prime);
  }
}

}  // namespace probdp::detail
