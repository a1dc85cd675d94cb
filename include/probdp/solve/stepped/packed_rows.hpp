// Many steps of a pull in doubles, for rows that do not change, with or without choices. The edges
// stand in one array, and a step is one loop over it with no branch and no radii.
//
// All terms have one sign, so each step adds the same few roundings to every value. Taking the best
// of several rows adds none.
#pragma once

#include "probdp/solve/context.hpp"
#include "probdp/solve/stepped/plans.hpp"

namespace probdp::detail {

/// Takes the steps from the plan's horizon back to step 1, and leaves the values of that in
/// `known`. False, with nothing changed, if the model does not suit it.
bool pull_packed(Context<Balls<double>>& context, const SteadyPlan& plan,
                 Table<Ball<double>>& known);

}  // namespace probdp::detail
