#pragma once

#include <cmath>

#include "probdp/engine/closer.hpp"
#include "probdp/number/build.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE CloserSolves::CloserSolves(std::size_t level)
    : outer_(std::exchange(current_, this)), level_(level) {}

PROBDP_COMPILED_ONCE CloserSolves::~CloserSolves() { current_ = outer_; }

PROBDP_COMPILED_ONCE void CloserSolves::apply(Problem& problem) {
  if (current_ == nullptr || !problem.is_floating()) return;
  const std::size_t level = current_->level_;
  const long bits = std::max(bits_by_level.at(level), problem.arithmetic.bits);
  const long proven_bits = bits * 3 / 4;  // the rest are for rounding errors to use up
  problem.arithmetic = {.bits = bits};
  problem.fine_tolerance = std::min(problem.tolerance(), ldexp(Wide(1.0), -proven_bits));

  // Leaving out less costs states, not bits, so this falls more slowly.
  constexpr double share_for_each_level = 1e-6;
  const double share = std::pow(share_for_each_level, level + 1);
  problem.unlisted *= share;
  if (const double less = problem.options.negligible * share; less > 0)
    problem.options.negligible = less;
}

}  // namespace probdp::detail
