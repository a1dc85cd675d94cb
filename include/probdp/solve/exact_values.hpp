// Values that are exactly 0 or 1. A chance that the graph alone decides stays exact in floating
// point, as it is never put through a rounded sum.
#pragma once

#include <bit>

#include "probdp/solve/numbers.hpp"

namespace probdp::detail {

/// For 0, 1 or the width of a range. Never so of a residue, which could stand for another number.
template <Field F>
bool is_exactly([[maybe_unused]] const typename F::Value& x, [[maybe_unused]] std::uint64_t whole) {
  if constexpr (BallField<F>) {
    return x.mid == static_cast<double>(static_cast<std::int64_t>(whole)) && x.rad == 0.0;
  } else if constexpr (std::same_as<F, Fractions>) {
    if (F::is_zero(x) || whole == 0) return F::is_zero(x) && whole == 0;
    return whole == 1 ? x.num == x.den : x.num == x.den * whole;
  } else {
    return false;
  }
}

/// Whether it has bounds that neither show it to be 1 nor rule that out.
template <Field F>
bool may_be_one([[maybe_unused]] const typename F::Value& x) {
  if constexpr (BallField<F>) {
    using std::abs;
    return x.rad != 0.0 && abs(x.mid - 1.0) <= x.rad;
  }
  return false;
}

/// Whether nothing that a view has read is worth more than 1 to a maximiser, or less than 0 to a
/// minimiser.
inline bool is_best_possible(const View& view, bool maximizes) {
  const Signs payoffs = view.payoff_signs();
  const Signs rewards = view.reward_signs();
  return maximizes ? !payoffs.above_one && !rewards.positive
                   : !payoffs.negative && !rewards.negative;
}

/// Sees the values that a row leads to, and tells whether each was exactly 1.
template <Field F>
class Ones {
 public:
  /// `x` is the sum over so many states.
  void add(const typename F::Value& x, std::uint64_t width = 1) {
    if constexpr (std::same_as<F, Balls<double>>) {  // with no branch
      const auto bits = [](double y) { return std::bit_cast<std::uint64_t>(y); };
      const auto whole = static_cast<double>(static_cast<std::int64_t>(width));
      differences_ |= (bits(x.mid) ^ bits(whole)) | bits(x.rad);
    } else if (differences_ == 0 && !is_exactly<F>(x, width)) {
      differences_ = 1;
    }
  }

  bool are_all() const { return differences_ == 0; }

 private:
  std::uint64_t differences_ = 0;
};

}  // namespace probdp::detail
