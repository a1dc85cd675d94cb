// Reads a row straight into doubles, for code compiled with the model. It handles the common rows
// and only says whether this was one: the general methods take the rest, and report any fault.
#pragma once

#include <optional>

#include "probdp/model/next.hpp"
#include "probdp/space/chance_sum.hpp"
#include "probdp/space/constants.hpp"

namespace probdp::detail {

/// A weight from a common row is within this many roundings of the true chance.
inline constexpr double direct_weight_roundings = 6;
inline constexpr double least_direct_weight = 0x1p-100;
inline constexpr double greatest_direct_amount = 0x1p200;

/// Within three roundings; NaN for a type that is left to the general methods.
template <class T>
double direct_amount(const T& x) {
  if constexpr (std::integral<T> || std::same_as<T, Ratio> || std::same_as<T, double>) {
    return static_cast<double>(x);
  } else if constexpr (std::same_as<T, NoReward>) {
    return 0;
  } else {
    return std::numeric_limits<double>::quiet_NaN();
  }
}

/// A Sink that calls `take(state, weight, reward)` for each edge. Where the caller ignores the
/// verdict of `finish`, the compiler drops the checks.
template <class State, class Take>
class DirectRow {
 public:
  explicit DirectRow(Take take) : take_(take) {}

  template <class P>
  [[gnu::always_inline]] void edge(const State& target, const P& chance, const auto& reward) {
    if constexpr (std::same_as<P, Ratio>) {
      const RatioParts parts = unreduced_parts(chance);
      common_ &= parts.num >= 0;
      if (parts.num <= 0) return;
      ratios_.add(parts);
      take_(target, static_cast<double>(chance), reward);
    } else if constexpr (std::same_as<P, double>) {
      common_ &= chance == 0 || chance >= least_direct_weight;
      real_ = true;
      if (!(chance > 0)) return;
      reals_.add(chance);
      take_(target, chance, reward);
    } else {
      common_ = false;
    }
  }

  void rest(const State& target, const auto& reward) {
    common_ &= !rest_;
    rest_ = target;
    rest_reward_ = direct_amount(reward);
  }

  void range(const auto&... /*all*/) { common_ = false; }

  /// Whether the row was a common one.
  [[gnu::always_inline]] bool finish() {
    const auto [num, den] = ratios_.sum;
    const double left =
        real_ ? reals_.shortfall() : static_cast<double>(den - num) / static_cast<double>(den);
    if (rest_ && left > 0) {
      rest_reward_ == 0 ? take_(*rest_, left, NoReward{}) : take_(*rest_, left, rest_reward_);
    }
    if (!common_ || !ratios_.exact) return false;
    if (!real_) return rest_ ? num <= den : num == den;
    if (num != 0 || !reals_.exact) return false;
    // 1 - high is exact or nearly so; a low part far below the result keeps the difference
    // accurate.
    const bool accurate = left >= least_direct_weight && std::abs(reals_.low) <= left;
    return rest_ && left > 0 ? accurate : std::abs(left) <= 0x1p-51;
  }

 private:
  Take take_;
  RatioSum ratios_;
  RealSum reals_;
  bool real_ = false;
  bool common_ = true;
  std::optional<State> rest_;
  double rest_reward_ = 0;
};

}  // namespace probdp::detail
