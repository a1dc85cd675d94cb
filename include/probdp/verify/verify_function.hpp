// Verifies a user's function against a model, at each of several parameters.
#pragma once

#include <initializer_list>

#include "probdp/engine/engines.hpp"
#include "probdp/verify/comparison.hpp"

namespace probdp {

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
  double claim = 0;       ///< Rounded, if it is a fraction or a large residue.
  std::string reference;  ///< The true value: in decimal, to 40 digits, or its residue.
  Discrepancy error;      ///< Infinite for a residue, or for too few or too many numbers.
  std::size_t index = 0;  ///< Which of several numbers is wrong, from 0.
  std::string message = {};

  friend std::ostream& operator<<(std::ostream& out, const Disagreement& found) {
    return out << "at " << detail::describe(found.parameter) << ' ' << found.message;
  }
};

namespace detail {

/// A disagreement whose parameter is still to be filled in.
using Mismatch = Disagreement<std::monostate>;

/// Each problem is solved as its claim needs, or in `asked` if that is not floating point.
std::optional<Mismatch> compare_with_problems(const Items& claims,
                                              std::span<const Problem> problems,
                                              const Arithmetic& asked, const Trial& trial);

/// Under a modular `asked`, fractions in the answer count as their residues.
std::optional<Mismatch> compare_with_answer(const Items& claims,
                                            const std::function<Items()>& answer,
                                            const Arithmetic& asked, const Trial& trial);

template <class T>
Items claims_of(const T& x) {
  if constexpr (has_items<T> && !std::same_as<T, char>) {
    return items_of(x);
  } else {
    return items_of(static_cast<double>(x));
  }
}

/// `expected()` gives a model, a range of them, or an answer that is solved already.
template <Number T, std::invocable Expected>
std::optional<Mismatch> compare_with(const Items& claims, Expected expected, const Trial& trial) {
  using Made = std::remove_cvref_t<std::invoke_result_t<Expected>>;
  if constexpr (!HasState<Made> && has_items<Made>) {
    return compare_with_answer(
        claims, [&] { return items_of(expected()); }, arithmetic_of<T>(), trial);
  } else if constexpr (!HasState<Made> && std::ranges::forward_range<const Made>) {
    if constexpr (check_trait<std::ranges::range_value_t<const Made>>()) {
      const Made& made = expected();
      // A view may make its models as it is read, and a problem only borrows one.
      const std::vector<std::ranges::range_value_t<const Made>> models(made.begin(), made.end());
      std::vector<Problem> problems;
      problems.reserve(models.size());
      for (const auto& model : models) problems.push_back(problem_in_doubles(model, trial.options));
      return compare_with_problems(claims, problems, arithmetic_of<T>(), trial);
    }
  } else if constexpr (check_trait<Made>()) {
    const Made& model = expected();
    const Problem problem = problem_in_doubles(model, trial.options);
    return compare_with_problems(claims, {&problem, 1}, arithmetic_of<T>(), trial);
  }
  return std::nullopt;
}

template <class ModelFor, class Function, class Parameter>
concept TakeParameter =
    std::invocable<ModelFor&, const Parameter&> && std::invocable<Function&, const Parameter&>;

template <Number T, class Parameter, class ModelFor, class Function>
  requires TakeParameter<ModelFor, Function, Parameter>
std::optional<Disagreement<Parameter>> find_disagreement(
    const std::ranges::input_range auto& parameters, ModelFor& model_for, Function& function,
    const Trial& trial) {
  std::optional<Disagreement<Parameter>> found;
  for (const Parameter& parameter : parameters) {
    const std::optional<Mismatch> wrong = compare_with<T>(
        claims_of(function(parameter)), [&]() -> decltype(auto) { return model_for(parameter); },
        trial);
    if (!wrong || (found && wrong->error.relative <= found->error.relative)) continue;
    found = {parameter, wrong->claim, wrong->reference, wrong->error, wrong->index, wrong->message};
    if (!trial.worst) break;
  }
  return found;
}

template <class Returned, class Parameter>
std::remove_cvref_t<Parameter> parameter_taken(const std::function<Returned(Parameter)>&);

/// What a function of one parameter takes.
template <class Function>
using ParameterOf = decltype(parameter_taken(std::function(std::declval<Function>())));

}  // namespace detail

/// Compares `function(p)` with the value of `model_for(p)` for each p. Nothing if they all agree.
/// A function that returns plain integers is judged in T, such as Modular<998244353>.
template <Number T, std::ranges::input_range Parameters, class ModelFor, class Function,
          class Parameter = std::ranges::range_value_t<Parameters>>
  requires detail::TakeParameter<ModelFor, Function, Parameter>
std::optional<Disagreement<Parameter>> verify(const Parameters& parameters, ModelFor model_for,
                                              Function function, const Trial& trial = {}) {
  return detail::find_disagreement<T, Parameter>(parameters, model_for, function, trial);
}

/// The same in the type that the function returns: a Rational, a Ratio or a Modular must be exactly
/// right, and any other number within the tolerance. For a vector, `model_for` gives a vector too.
template <std::ranges::input_range Parameters, class ModelFor, class Function,
          class Parameter = std::ranges::range_value_t<Parameters>>
  requires detail::TakeParameter<ModelFor, Function, Parameter>
std::optional<Disagreement<Parameter>> verify(const Parameters& parameters, ModelFor model_for,
                                              Function function, const Trial& trial = {}) {
  return detail::find_disagreement<double, Parameter>(parameters, model_for, function, trial);
}

/// Either of those, for parameters in braces. Where each is in braces too, `model_for` names their
/// type.
template <Number T = double, class ModelFor, class Function,
          class Parameter = detail::ParameterOf<ModelFor>>
  requires detail::TakeParameter<ModelFor, Function, Parameter>
std::optional<Disagreement<Parameter>> verify(std::initializer_list<Parameter> parameters,
                                              ModelFor model_for, Function function,
                                              const Trial& trial = {}) {
  return detail::find_disagreement<T, Parameter>(parameters, model_for, function, trial);
}

}  // namespace probdp
