#pragma once

#include "probdp/number/build.hpp"
#include "probdp/solve/absorbing/endless.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE void require_one_sign(const View& view, Node state, Signs rewards) {
  if (!rewards.both()) return;
  throw Error("the expected value is undefined: a run can circle for ever through state " +
              view.name(state) +
              ", collecting rewards of both signs. Set a step limit, or ask for the gains and "
              "the losses apart, with with_reward");
}

PROBDP_COMPILED_ONCE void reject_both_infinities(const std::string& from) {
  throw Error("the expected value is undefined: from " + from +
              " the total can be both +infinity and -infinity. Set a step limit, or ask for the "
              "gains and the losses apart, with with_reward");
}

}  // namespace probdp::detail
