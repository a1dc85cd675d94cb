#pragma once

#include "probdp/number/build.hpp"
#include "probdp/verify/report.hpp"
#include "probdp/verify/truth.hpp"
#include "probdp/verify/verify_function.hpp"

namespace probdp::detail {

inline double claim_as_double(const Item& item) {
  const auto* residue = std::get_if<Residue>(&item.number);
  return residue != nullptr ? static_cast<double>(residue->value) : nearest_double(item.number);
}

inline Mismatch mismatch_at(std::size_t index, const Items& claims, const Item& truth,
                            const Comparison& comparison) {
  const bool is_fraction = truth.kind == Item::Kind::fraction;
  const std::string reference =
      item_text(is_fraction ? Item{.number = truth.number} : truth, shown_digits);
  std::string message = "the function gives " + item_text(claims[index], shown_digits);
  if (claims.size() > 1) message += " at index " + std::to_string(index);
  message += ", but the value is " + item_text(truth, shown_digits);
  if (comparison.error) message += ": off by " + discrepancy_text(*comparison.error);
  if (!comparison.remark.empty()) message += "; " + comparison.remark;
  return {{}, claim_as_double(claims[index]), reference, error_of(comparison), index, message};
}

inline Mismatch mismatch_of_counts(std::size_t claimed, std::size_t wanted) {
  return {.parameter = {},
          .claim = std::numeric_limits<double>::quiet_NaN(),
          .reference = {},
          .error = infinite_discrepancy,
          .index = std::min(claimed, wanted),
          .message = "the function gives " + count_of(claimed, "number") + ", but the answer has " +
                     std::to_string(wanted)};
}

/// A fraction is held to a tolerance only if the caller chose another than the usual one.
inline bool has_own_tolerance(const Trial& trial) {
  constexpr Tolerance usual;
  return trial.tolerance.absolute != usual.absolute || trial.tolerance.relative != usual.relative;
}

/// Nothing if the model has no exact value, as with chances in floating point, or none that the
/// limits allow.
inline std::optional<Item> exact_truth(const Problem& problem) {
  try {
    return solve_for_item(problem, {.kind = Arithmetic::Kind::exact});
  } catch (const Cancelled&) {
    throw;
  } catch (const Error&) {  // any other fault of the model comes up again in the reference
    return std::nullopt;
  }
}

inline Item truth_for(const Item& claim, Problem problem, const Arithmetic& asked,
                      const Trial& trial) {
  problem.engine = problem.usual_engine();
  if (asked.kind != Arithmetic::Kind::floating) return solve_for_item(problem, asked);
  if (claim.kind == Item::Kind::residue)
    return solve_for_item(problem, {.kind = Arithmetic::Kind::modular, .prime = claim.prime});
  if (claim.kind == Item::Kind::fraction && !has_own_tolerance(trial)) {
    if (std::optional<Item> exact = exact_truth(problem)) return std::move(*exact);
  }
  const Solution reference = solve_reference(problem);
  require_value(reference.has_value);
  return {.number = reference.value};
}

/// The answer in the arithmetic that the caller named, if that is an exact one.
inline Items as_asked(Items answer, const Arithmetic& asked) {
  if (asked.kind == Arithmetic::Kind::floating) return answer;
  for (Item& item : answer) {
    if (std::holds_alternative<Estimate>(item.number) && item.kind != Item::Kind::word)
      throw Error("a value in floating point cannot judge an exact claim; solve it exactly");
    const auto* exact = std::get_if<Rational>(&item.number);
    if (exact != nullptr && asked.prime != 0)
      item = residue_item(residue_of(*exact, asked.prime), asked.prime);
  }
  return answer;
}

PROBDP_COMPILED_ONCE std::optional<Mismatch> compare_with_answer(
    const Items& claims, const std::function<Items()>& answer, const Arithmetic& asked,
    const Trial& trial) {
  Truth truth([&] { return as_asked(answer(), asked); });
  if (claims.size() != truth.size()) return mismatch_of_counts(claims.size(), truth.size());
  std::optional<Mismatch> found;
  for (std::size_t i = 0; i < claims.size() && (trial.worst || !found); ++i) {
    const bool is_lenient = claims[i].kind == Item::Kind::decimal || has_own_tolerance(trial);
    const Comparison comparison = truth.judge(claims[i], i, {trial.tolerance, is_lenient});
    const bool is_worse = !found || error_of(comparison).relative > found->error.relative;
    if (!comparison.accepted && is_worse) found = mismatch_at(i, claims, truth[i], comparison);
  }
  return found;
}

PROBDP_COMPILED_ONCE std::optional<Mismatch> compare_with_problems(
    const Items& claims, std::span<const Problem> problems, const Arithmetic& asked,
    const Trial& trial) {
  if (claims.size() != problems.size()) return mismatch_of_counts(claims.size(), problems.size());
  Items truths;
  for (std::size_t i = 0; i < claims.size(); ++i)
    truths.push_back(truth_for(claims[i], problems[i], asked, trial));
  return compare_with_answer(claims, [&] { return truths; }, asked, trial);
}

}  // namespace probdp::detail
