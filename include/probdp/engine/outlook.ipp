#pragma once

#include "probdp/engine/outlook.hpp"
#include "probdp/number/build.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE Given checked_discount(const Given& factor) {
  std::string text = "NaN or infinite";
  if (factor.kind() != Given::Kind::not_finite) {
    const Rational exact = factor.bounds().lower;
    if (exact >= 0 && exact <= 1) return factor;
    text = double_text(exact);
  }
  throw Error("the discount factor is " + text +
              "; it must be from 0 to 1. For a rate of 3% a step, write Ratio{100, 103}");
}

}  // namespace probdp::detail
