// From a user's model to a Problem, and from one problem to the next.
#pragma once

#include "probdp/engine/quick_source.hpp"
#include "probdp/engine/result.hpp"
#include "probdp/model/adapters.hpp"
#include "probdp/solve/entry.hpp"
#include "probdp/solve/monitor.hpp"

namespace probdp::detail {

template <Number T>
Arithmetic arithmetic_of() {
  Arithmetic arithmetic{.kind = kind_of<T>(), .prime = prime_of<T>};
  if constexpr (FloatingNumber<T>) {
    using Limits = std::numeric_limits<T>;
    arithmetic.bits = Limits::digits;
    arithmetic.bounded_type = true;
    arithmetic.least_power =
        is_big_float<T> ? mpfr_get_emin() : Limits::min_exponent - Limits::digits + 1;
    arithmetic.greatest_power = is_big_float<T> ? mpfr_get_emax() : Limits::max_exponent;
  }
  return arithmetic;
}

/// The model itself or, if it depends on the options, a copy that is set up for them.
template <class M>
decltype(auto) fitted(const M& model, [[maybe_unused]] const Options& options) {
  if constexpr (FitsRules<M>) {
    M copy = model;
    copy.probdp_fit({options.steps || HasSteps<M>, options.must_stop});
    return copy;
  } else {
    return model;
  }
}

/// Any source can be solved in any type. These are the readers that make it quick in T: others
/// would only take time to compile. Residues leave choices to doubles.
template <Number T, class M>
constexpr Readers readers_for(Engine engine) {
  return {.doubles = std::same_as<T, double> || (prime_of<T> != 0 && HasAction<M>),
          .residues = prime_of<T> != 0,
          .folds = engine == Engine::pull};
}

inline constexpr Readers all_readers{.doubles = true, .residues = true, .folds = true};

/// Gives `problem` a fresh source of type S on the model.
template <std::derived_from<Source> S, class M>
Problem posed(std::shared_ptr<const M> model, Problem problem) {
  if constexpr (FitsRules<M>) model = std::make_shared<const M>(fitted(*model, problem.options));
  problem.source = std::make_shared<const S>(
      std::move(model), [&](std::uint64_t cells) { return may_be_flat(problem.options, cells); });
  return problem;
}

/// For the value in T. `model` must outlive it.
template <Number T, Engine Which = Engine::pull, class M>
Problem problem_in(const M& model, const Options& options) {
  return posed<QuickSource<M, readers_for<T, M>(Which)>>(
      borrow(model), {.engine = Which, .arithmetic = arithmetic_of<T>(), .options = options});
}

template <class M>
Problem problem_for_search(const M& model, const Options& options) {
  return posed<ModelSource<M>>(borrow(model), {.options = options});
}

/// M is the type of the problem's model.
template <class M>
const ModelSource<M>& source_of(const Problem& problem) {
  return static_cast<const ModelSource<M>&>(*problem.source);
}

/// A model of any type: poses a problem on it.
using AnyModel = std::function<Problem(Problem)>;

template <Readers Has = all_readers, Model M>
AnyModel any_model(std::shared_ptr<const M> model) {
  return [model](Problem problem) { return posed<QuickSource<M, Has>>(model, std::move(problem)); };
}

/// If the model has choices, makes `problem` follow the policy that is best for `best`.
template <ProblemType P>
void follow_best(P& problem, P best) {
  if (!problem.has_choices()) return;
  best.engine = Engine::pull;
  best.goal = Goal::value;
  best.keep_policy = best.proves_policy = true;
  best.shortcuts = best.whole_table = best.names_loop = false;
  Solution solution = solve(best);
  problem.policy_is_proven = solution.policy_is_proven;
  problem.policy = std::make_shared<const Policy>(std::move(solution.policy));
}

inline const char* engine_name(Engine engine) {
  if (engine == Engine::paths) return "paths";
  return engine == Engine::push ? "push" : "pull";
}

/// The same to `digits` proven decimal digits, whatever the size of the value.
inline Problem to_digits(Problem problem, long digits) {
  constexpr long guard_bits = 40;
  const long bits = (digits + 2) * 3322 / 1000 + 1;
  problem.arithmetic = {.bits = bits + guard_bits};
  problem.fine_tolerance = ldexp(Wide(1.0), -bits);
  return problem;
}

/// The same in fractions, taking any floating-point input at its binary value.
inline Problem in_fractions(Problem problem) {
  problem.arithmetic = {.kind = Arithmetic::Kind::exact};
  problem.binary_inputs = true;
  return problem;
}

/// Entry points that cannot optimise guard their bodies with this.
template <class M>
consteval bool check_chain() {
  if constexpr (check_trait<M>()) {
    static_assert(!HasAction<M>,
                  "probdp: only pull chooses actions. Fix them first, with with_policy(model, f)");
    return !HasAction<M>;
  } else {
    return false;
  }
}

}  // namespace probdp::detail
