// Exact sums of chances in machine words. Each says when it could not stay exact.
#pragma once

#include <cmath>
#include <cstdint>
#include <numeric>

#include "probdp/number/ratio.hpp"

namespace probdp::detail {

/// Of ratios that are not negative.
struct RatioSum {
  RatioParts sum;
  bool exact = true;

  void add(RatioParts x) {
    if (sum.num == 0) {
      sum = x;
      return;
    }
    if (sum.den != x.den) to_common_denominator(x);
    if (__builtin_add_overflow(sum.num, x.num, &sum.num)) [[unlikely]] {
      give_up();
    }
  }

 private:
  /// Small denominators are just multiplied, and one often divides the other.
  void to_common_denominator(RatioParts& x) {
    constexpr int small_bits = 28;
    std::int64_t common = 1;
    if ((sum.den | x.den) >> small_bits != 0) {
      const auto [least, most] = std::minmax({sum.den, x.den});
      common = most % least == 0 ? least : std::gcd(least, most % least);
    }
    const std::int64_t ours = common == 1 ? x.den : x.den / common;
    const std::int64_t theirs = common == 1 ? sum.den : sum.den / common;
    if (__builtin_mul_overflow(x.num, theirs, &x.num) ||
        __builtin_mul_overflow(sum.num, ours, &sum.num) ||
        __builtin_mul_overflow(sum.den, ours, &sum.den)) [[unlikely]] {
      give_up();
      x = {};
    }
  }

  void give_up() { *this = {{}, false}; }
};

/// Knuth's two-sum: adds and returns what rounding lost.
inline double add_exactly(double& sum, double x) {
  const double before = sum;
  sum += x;
  const double added = sum - before;
  return (before - (sum - added)) + (x - added);
}

/// Of doubles, as the unevaluated pair high + low.
struct RealSum {
  double high = 0;
  double low = 0;
  bool exact = true;

  void add(double x) {
    if (add_exactly(low, add_exactly(high, x)) != 0) exact = false;
  }

  /// 1 minus the sum. Its sign is right, and so is its size unless that is below about 2^-50.
  double shortfall() const { return (1 - high) - low; }
};

}  // namespace probdp::detail
