#pragma once

#include "probdp/number/build.hpp"
#include "probdp/number/wording.hpp"
#include "probdp/solve/absorbing/endless.hpp"

namespace probdp::detail {

inline std::string remedy_for_both_signs() {
  return "Set " + a_step_limit() +
         worded(", or ask for the gains and the losses apart, with with_reward",
                ", or count later rewards for less with --discount F");
}

PROBDP_COMPILED_ONCE void require_one_sign(const View& view, Node state, Signs rewards) {
  if (!rewards.both()) return;
  throw Error("the expected value is undefined: a run can circle for ever through state " +
              view.name(state) + ", collecting rewards of both signs. " + remedy_for_both_signs());
}

PROBDP_COMPILED_ONCE void reject_both_infinities(const std::string& from) {
  throw Error("the expected value is undefined: from " + from +
              " the total can be both +infinity and -infinity. " + remedy_for_both_signs());
}

}  // namespace probdp::detail
