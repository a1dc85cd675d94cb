#pragma once

#include "probdp/number/build.hpp"
#include "probdp/number/wording.hpp"
#include "probdp/solve/absorbing/fold.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE void Players::check(const View& view) const {
  if (endless == no_node || !maximizer || !minimizer) return;
  throw Error("this game need not end: the players can keep it circling through state " +
              view.name(endless) + ". Set " + a_step_limit() +
              ", or give every cycle a chance of ending whatever they choose");
}

}  // namespace probdp::detail
