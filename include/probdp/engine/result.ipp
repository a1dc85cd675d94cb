#pragma once

#include "probdp/engine/result.hpp"
#include "probdp/io/decimal.hpp"
#include "probdp/number/build.hpp"
#include "probdp/number/wording.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE void require_value(bool has_value) {
  if (has_value) return;
  throw Error(
      worded("the model has no payoff and no reward, so it has no value. Give it payoff(State) or "
             "reward(State), or ask with_payoff(model, f) or expected_steps(model)",
             "the model has no rewards to count; give --expect steps or, if it has a payoff, leave "
             "out --expect"));
}

PROBDP_COMPILED_ONCE Answer zero_in(Arithmetic::Kind kind) {
  if (kind == Arithmetic::Kind::floating) return Estimate{};
  return kind == Arithmetic::Kind::exact ? Answer(Rational()) : Residue{};
}

PROBDP_COMPILED_ONCE std::ostream& print_answer(std::ostream& out, const Answer& answer,
                                                long digits) {
  const auto [value, lower, upper] = answer_text(answer, digits, false);
  return lower.empty() || fast_math_in_program
             ? out << value
             : out << value << " in [" << lower << ", " << upper << ']';
}

PROBDP_COMPILED_ONCE Shared<Solution> solution_of_part(const Answer& answer, const Origin& origin,
                                                       const Estimate* rounded) {
  Solution solution;
  if (rounded != nullptr) {
    const Wide width = rounded->width();
    solution.tight = infinite_sign(answer) != 0 ||
                     (width.finite() && width <= rounded->least_size() * origin.tolerance);
  }
  solution.value = answer;
  solution.method = origin.method;
  solution.states = origin.states;
  solution.dropped = origin.dropped;
  return share<Solution>(std::move(solution));
}

}  // namespace probdp::detail
