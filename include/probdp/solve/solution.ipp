#pragma once

#include "probdp/number/build.hpp"
#include "probdp/solve/solution.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE Wide most_flushed() { return ldexp(Wide(1.0), -1330); }

PROBDP_DEFAULTED_ONCE Solution::Solution() = default;
PROBDP_DEFAULTED_ONCE Solution::Solution(Solution&& other) noexcept = default;
PROBDP_DEFAULTED_ONCE Solution& Solution::operator=(Solution&& other) noexcept = default;
PROBDP_DEFAULTED_ONCE Solution::~Solution() = default;

}  // namespace probdp::detail
