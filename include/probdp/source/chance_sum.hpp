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
    if (sum.den != x.den) {
      const std::int64_t common = (sum.den | x.den) >> 28 == 0 ? 1 : std::gcd(sum.den, x.den);
      scale(x.num, sum.den / common);
      scale(sum.num, x.den / common);
      scale(sum.den, x.den / common);
    }
    if (__builtin_add_overflow(sum.num, x.num, &sum.num) || !exact) *this = {{}, false};
  }

  bool is_one() const { return exact && sum.num == sum.den; }

 private:
  void scale(std::int64_t& x, std::int64_t by) {
    if (__builtin_mul_overflow(x, by, &x)) exact = false;
  }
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
