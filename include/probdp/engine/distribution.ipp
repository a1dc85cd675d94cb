#pragma once

#include "probdp/engine/distribution.hpp"
#include "probdp/number/build.hpp"
#include "probdp/number/wording.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE Problem problem_for_effort(const AnyModel& model, const Problem& problem,
                                                const Care& care) {
  if (care.exactly && problem.options.negligible > 0) {
    throw Error("what was left out as negligible could change this quantile; lower " +
                option_name("negligible"));
  }
  Problem closer = problem;
  closer.lists_chances = care.lists;
  closer.options.every_state = false;
  for (int i = 0; i < std::min(care.closer, Care::widest); ++i)
    closer.arithmetic.bits = wider(closer.arithmetic.bits);
  closer.unlisted = std::pow(problem.unlisted, 1U << static_cast<unsigned>(care.closer));
  Problem fresh = model(care.exactly ? in_fractions(problem) : closer);
  follow_best(fresh, fresh);
  return fresh;
}

}  // namespace probdp::detail
