// From a user's model to a Problem, and from one problem to the next.
#pragma once

#include "probdp/engine/quick_readers.hpp"
#include "probdp/engine/result.hpp"
#include "probdp/model/adapters.hpp"
#include "probdp/solve/solve.hpp"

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
decltype(auto) fitted(const M& model, [[maybe_unused]] const Options& options,
                      [[maybe_unused]] bool discounts = HasDiscount<M>) {
  if constexpr (FitsRules<M>) {
    M copy = model;
    copy.probdp_fit({options.steps || HasSteps<M>, options.must_stop, discounts});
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

/// `discounts` says that the caller will add a discount.
template <class M>
std::shared_ptr<ModelSource<M>> source_on(std::shared_ptr<const M> model,
                                          const QuickReaders& readers, const Options& options,
                                          [[maybe_unused]] bool discounts = false) {
  if constexpr (FitsRules<M>) {
    const auto fitted_source = [&](bool is_discounted) {
      return std::make_shared<ModelSource<M>>(
          std::make_shared<const M>(fitted(*model, options, is_discounted)), readers,
          options.max_bytes);
    };
    if (!discounts && !HasDiscount<M>) return fitted_source(false);
    auto source = fitted_source(true);
    source->set_undiscounted(fitted_source(false));
    return source;
  } else {
    return std::make_shared<ModelSource<M>>(std::move(model), readers, options.max_bytes);
  }
}

Problem pose(std::shared_ptr<const Source> source, const Options& options,
             Engine engine = Engine::pull, const Arithmetic& arithmetic = {});

/// Poses a problem and solves it. With no Problem of its own, a user's file is quicker to compile.
Shared<Solution> solve_source(std::shared_ptr<const Source> source, const Options& options,
                              Engine engine, const Arithmetic& arithmetic, Goal goal,
                              bool weighs_actions);

/// For a pull in doubles. `model` must outlive it.
template <class M>
Problem problem_in_doubles(const M& model, const Options& options) {
  return pose(
      source_on(borrow(model), quick_readers<M, readers_for<double, M>(Engine::pull)>, options),
      options, Engine::pull, arithmetic_of<double>());
}

/// With the exact reader alone. `model` must outlive it.
template <class M>
Problem problem_for_search(const M& model, const Options& options) {
  return pose(source_on(borrow(model), {}, options), options);
}

/// M is the type of the problem's model.
template <class M>
const ModelSource<M>& source_of(const Problem& problem) {
  return static_cast<const ModelSource<M>&>(*problem.source);
}

/// A model of any type.
struct AnyModel {
  std::shared_ptr<const void> model;
  std::shared_ptr<Source> (*make_source)(const std::shared_ptr<const void>& model, const Options&,
                                         bool discounts);
  /// These are added to any that the model has.
  std::optional<Rational> discount = std::nullopt;
  std::function<bool(const Source&, Node)> event = nullptr;

  /// The same problem on a fresh source.
  Problem operator()(Problem problem) const;
};

template <Readers Has = all_readers, Model M>
AnyModel any_model(std::shared_ptr<const M> model) {
  return {std::move(model),
          [](const std::shared_ptr<const void>& erased, const Options& options,
             bool discounts) -> std::shared_ptr<Source> {
            return source_on(std::static_pointer_cast<const M>(erased), quick_readers<M, Has>,
                             options, discounts);
          }};
}

/// If the model has choices, makes `problem` follow the policy that is best for `best`.
void follow_best(Problem& problem, Problem best);

const char* engine_name(Engine engine);

/// The same to `digits` proven decimal digits, whatever the size of the value.
Problem to_digits(Problem problem, long digits);

/// The tolerance is relative to the sizes of the terms. Where they cancel, this tries again for
/// digits of the value itself; if that still cannot be told from 0, it is printed as 0.
Solution solve_for_digits(Problem problem);

/// The same problem in fractions, taking any floating-point input at its binary value.
Problem in_fractions(Problem problem);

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
