#pragma once

#include "probdp/number/build.hpp"
#include "probdp/solve/absorbing/sweep_order.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE void SweepOrder::choose_directions() {
  std::vector<Axis> merged;
  for (Axis axis : axes_) {
    unanimous_ = unanimous_ && (axis.ups == 0 || axis.downs == 0);
    const bool undecided = axis.ups <= 2 * axis.downs && axis.downs <= 2 * axis.ups;
    axis.step = axis.ups >= axis.downs ? 1 : -1;
    if (merged.empty() || (!undecided && axis.step != merged.back().step)) {
      merged.push_back(axis);
    } else {
      merged.back().stride = axis.stride;
      merged.back().extent *= axis.extent;
    }
  }
  axes_ = std::move(merged);
}

}  // namespace probdp::detail
