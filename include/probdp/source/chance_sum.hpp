// Exact sums of chances in machine words. Each says when it could not stay exact.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <numeric>

#include "probdp/number/ratio.hpp"

namespace probdp::detail {

/// Of ratios that are not negative.
class RatioSum {
 public:
  void add(RatioParts x) {
    if (num_ == 0) {
      den_ = x.den;
    } else if (den_ != x.den) [[unlikely]] {
      to_common_denominator(x);
    }
    num_ += static_cast<std::uint64_t>(x.num);
    carries_ |= num_;
  }
  void give_up() { carries_ = ~std::uint64_t{0}; }

  bool is_exact() const { return std::bit_cast<std::int64_t>(carries_) >= 0; }
  /// While it is exact.
  RatioParts sum() const { return {static_cast<std::int64_t>(num_), den_}; }

 private:
  /// Small denominators are just multiplied, and one often divides the other.
  void to_common_denominator(RatioParts& x) {
    constexpr int small_bits = 28;
    std::int64_t common = 1;
    if ((den_ | x.den) >> small_bits != 0) [[unlikely]] {
      const auto [least, most] = std::minmax({den_, x.den});
      common = most % least == 0 ? least : std::gcd(least, most % least);
    }
    const std::int64_t ours = common == 1 ? x.den : x.den / common;
    const std::int64_t theirs = common == 1 ? den_ : den_ / common;
    std::int64_t num = 0;
    if (__builtin_mul_overflow(x.num, theirs, &x.num) ||
        __builtin_mul_overflow(sum().num, ours, &num) || __builtin_mul_overflow(den_, ours, &den_))
        [[unlikely]] {
      give_up();
      den_ = 1;
    }
    num_ = static_cast<std::uint64_t>(num);
  }

  std::uint64_t num_ = 0;
  std::int64_t den_ = 1;
  /// The bits of every numerator so far. The top one is set once any has overflowed.
  std::uint64_t carries_ = 0;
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
