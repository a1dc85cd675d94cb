#pragma once

#include "probdp/number/build.hpp"
#include "probdp/source/exact_row.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE void reject_range(const std::string& first, const std::string& last,
                                       bool on_one_line) {
  throw Fault("next.uniform(" + first + ", " + last + ") " +
              (on_one_line ? "is empty; put the lower end first, or skip the call"
                           : "must differ in the last coordinate only; to vary another, use "
                             "next.draw(dice(1, n), f)"));
}

PROBDP_COMPILED_ONCE void reject_start_reward() {
  throw Fault("a start takes no reward; call next(state, chance)");
}

}  // namespace probdp::detail
