#pragma once

#include "probdp/number/build.hpp"
#include "probdp/solve/stepped/leap/leap.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE Solution leap_in_bits(const Problem& problem, View& view, Monitor& monitor,
                                           const SteadyPlan& plan, long bits) {
  Context<WideBalls> context(problem, view, monitor, WideBalls(bits));
  return leap(context, plan);
}

}  // namespace probdp::detail
