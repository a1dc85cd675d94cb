// Floating point with 64 bits and an exponent that nothing runs out of, in two machine words. It is
// the step beyond a double, in precision and in range at once, at a small part of MPFR's cost.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "probdp/number/wide.hpp"

namespace probdp::detail {

/// Each operation rounds to nearest, but for less than 2^-60 of a rounding. A number whose power of
/// two is above `most_power` counts as infinite. One whose power is far below minus that may be off
/// by its own size.
class Extended {
 public:
  static constexpr int digits = 64;
  static constexpr std::int64_t most_power = std::int64_t{1} << 27U;

  constexpr Extended() = default;
  /// Exact. An infinity becomes a number beyond `most_power`, as does a NaN.
  constexpr Extended(double x) {
    if (x == 0) return;
    constexpr int fraction_bits = std::numeric_limits<double>::digits - 1;
    constexpr int bias = std::numeric_limits<double>::max_exponent - 1;
    const auto bits = std::bit_cast<std::uint64_t>(x < 0 ? -x : x);
    const auto biased = static_cast<int>(bits >> fraction_bits);
    const std::uint64_t leading = std::uint64_t{biased != 0} << fraction_bits;
    const std::uint64_t whole = (bits & ((std::uint64_t{1} << fraction_bits) - 1)) | leading;
    const int shift = std::countl_zero(whole);
    digits_ = whole << shift;
    power_ = biased > 2 * bias ? infinite_power
                               : std::max(biased, 1) - bias - fraction_bits - shift + digits;
    negative_ = x < 0;
  }

  /// To nearest, for one that is finite.
  explicit Extended(const Wide& x) {
    if (x.zero()) return;
    const Wide near = x.rounded(digits, MPFR_RNDN);
    const long power = mpfr_get_exp(near.get());
    *this = {mpfr_get_ui(ldexp(abs(near), digits - power).get(), MPFR_RNDN), power, x.sign() < 0};
  }
  /// Exact.
  static constexpr Extended of_whole(std::int64_t x) {
    const std::uint64_t size =
        x < 0 ? -static_cast<std::uint64_t>(x) : static_cast<std::uint64_t>(x);
    return x == 0 ? Extended() : from_sum(UInt128{size} << 63U, digits + 1, x < 0);
  }
  static constexpr Extended power_of_two(std::int64_t power) { return ldexp(Extended(1.0), power); }

  /// Exact, or an infinity.
  Wide to_wide() const {
    if (!isfinite(*this)) return (negative_ ? -1 : 1) * std::numeric_limits<double>::infinity();
    Wide x;
    if (digits_ != 0) mpfr_set_ui_2exp(x.get(), digits_, power_ - digits, MPFR_RNDN);
    return negative_ ? -x : x;
  }
  double to_double() const {
    const double size =
        digits_ == 0 ? 0 : std::ldexp(static_cast<double>(digits_), power_ - digits);
    return negative_ ? -size : size;
  }
  /// The least power of two above its size, unless it is 0.
  constexpr std::int64_t power() const { return power_; }

  friend constexpr bool isfinite(Extended x) { return x.power_ <= most_power; }
  friend constexpr Extended abs(Extended x) { return {x.digits_, x.power_, false}; }
  friend constexpr Extended operator-(Extended x) {
    return {x.digits_, x.power_, x.digits_ != 0 && !x.negative_};
  }
  friend constexpr Extended ldexp(Extended x, std::int64_t power) {
    return x.digits_ == 0 ? x : Extended(x.digits_, x.power_ + power, x.negative_);
  }

  friend constexpr Extended operator+(Extended a, Extended b) {
    if (b.digits_ == 0) return a;
    if (a.digits_ == 0) return b;
    if (a.is_smaller_than(b)) std::swap(a, b);
    const std::int64_t gap = std::int64_t{a.power_} - b.power_;
    if (gap > digits + 1) return a;
    const UInt128 large = UInt128{a.digits_} << 63U;
    const UInt128 small = UInt128{b.digits_} << 63U >> gap;
    const UInt128 sum = a.negative_ == b.negative_ ? large + small : large - small;
    return sum == 0 ? Extended() : from_sum(sum, a.power_ + 1, a.negative_);
  }
  friend constexpr Extended operator-(Extended a, Extended b) { return a + -b; }

  friend constexpr Extended operator*(Extended a, Extended b) {
    if (a.digits_ == 0 || b.digits_ == 0) return {};
    const std::int64_t power =
        isfinite(a) && isfinite(b) ? std::int64_t{a.power_} + b.power_ : infinite_power;
    return from_top(UInt128{a.digits_} * b.digits_, power, a.negative_ != b.negative_);
  }

  friend constexpr Extended operator/(Extended a, Extended b) {
    if (b.digits_ == 0 || !isfinite(a)) return std::numeric_limits<double>::infinity();
    if (a.digits_ == 0) return {};
    const int shift = a.digits_ < b.digits_ ? digits : digits - 1;
    const UInt128 top = UInt128{a.digits_} << shift;
    const auto quotient = static_cast<std::uint64_t>(top / b.digits_);
    const auto rest = static_cast<std::uint64_t>(top - UInt128{quotient} * b.digits_);
    return rounded(quotient, rest >= b.digits_ - rest,
                   std::int64_t{a.power_} - b.power_ + digits - shift, a.negative_ != b.negative_);
  }

  friend constexpr bool operator==(Extended, Extended) = default;
  friend constexpr std::strong_ordering operator<=>(Extended a, Extended b) {
    const auto sign = [](Extended x) { return x.negative_ ? -1 : int{x.digits_ != 0}; };
    if (sign(a) != sign(b) || a == b) return sign(a) <=> sign(b);
    return a.is_smaller_than(b) != a.negative_ ? std::strong_ordering::less
                                               : std::strong_ordering::greater;
  }

 private:
  static constexpr std::int32_t infinite_power = 4 * most_power;

  /// A power that is beyond all use stays at the edge of that, so that none overflows.
  constexpr Extended(std::uint64_t its_digits, std::int64_t power, bool negative)
      : digits_(its_digits),
        power_(static_cast<std::int32_t>(
            std::clamp<std::int64_t>(power, -infinite_power, infinite_power))),
        negative_(negative) {}

  /// In size, for two that are not 0.
  constexpr bool is_smaller_than(Extended other) const {
    return power_ < other.power_ || (power_ == other.power_ && digits_ < other.digits_);
  }

  static constexpr Extended rounded(std::uint64_t kept, bool up, std::int64_t power,
                                    bool negative) {
    kept += up ? 1 : 0;
    if (kept == 0) [[unlikely]] {
      return {std::uint64_t{1} << 63U, power + 1, negative};
    }
    return {kept, power, negative};
  }

  /// `wide` over 2^128, times 2^power. One of its top two bits is set.
  static constexpr Extended from_top(UInt128 wide, std::int64_t power, bool negative) {
    auto high = static_cast<std::uint64_t>(wide >> 64U);
    auto low = static_cast<std::uint64_t>(wide);
    const std::uint64_t shift = ~high >> 63U;
    high = high << shift | (low >> 63U & shift);
    low <<= shift;
    return rounded(high, low >> 63U != 0, power - static_cast<std::int64_t>(shift), negative);
  }

  /// The same for any that is not 0.
  static constexpr Extended from_sum(UInt128 wide, std::int64_t power, bool negative) {
    const auto high = static_cast<std::uint64_t>(wide >> 64U);
    if (high >> 62U != 0) [[likely]] {
      return from_top(wide, power, negative);
    }
    const int shift = high != 0 ? std::countl_zero(high)
                                : digits + std::countl_zero(static_cast<std::uint64_t>(wide));
    return from_top(wide << shift, power - shift, negative);
  }

  // The number is digits_ / 2^64 times 2^power_. All three are 0 for 0, and otherwise the top bit
  // of the digits is set.
  std::uint64_t digits_ = 0;
  std::int32_t power_ = 0;
  bool negative_ = false;
};

}  // namespace probdp::detail
