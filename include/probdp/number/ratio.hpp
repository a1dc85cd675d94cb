#pragma once

#include <array>
#include <compare>
#include <concepts>
#include <cstdint>
#include <limits>
#include <numeric>
#include <ostream>
#include <string_view>

#include "probdp/number/rational.hpp"

namespace probdp {
class Ratio;
}

template <>
struct boost::multiprecision::number_category<probdp::Ratio>
    : std::integral_constant<int, boost::multiprecision::number_kind_rational> {};

namespace probdp {
namespace detail {

/// A fraction as it was written: `den` is positive, and the two may share factors.
struct RatioParts {
  std::int64_t num = 0;
  std::int64_t den = 1;
};

[[noreturn]] void ratio_overflow();

constexpr bool fits_ratio(Int128 x) {
  const auto low = static_cast<std::int64_t>(x);
  return x == low && low != std::numeric_limits<std::int64_t>::min();
}

[[gnu::noinline, gnu::cold]] constexpr RatioParts reduce_ratio(Int128 num, Int128 den) {
  if (den == 0) throw Error("a Ratio has the denominator 0; check what it is divided by");
  Int128 divisor = num < 0 ? -num : num;
  for (Int128 rest = den < 0 ? -den : den; rest != 0;) {
    divisor %= rest;
    std::swap(divisor, rest);
  }
  if (den < 0) divisor = -divisor;
  if (!fits_ratio(num / divisor) || !fits_ratio(den / divisor)) ratio_overflow();
  return {static_cast<std::int64_t>(num / divisor), static_cast<std::int64_t>(den / divisor)};
}

/// Reduces only when the parts would not fit otherwise, which keeps a Ratio cheap to make.
constexpr RatioParts make_ratio(Int128 num, Int128 den) {
  if (den <= 0 || !fits_ratio(num) || !fits_ratio(den)) [[unlikely]] {
    return reduce_ratio(num, den);
  }
  return {static_cast<std::int64_t>(num), static_cast<std::int64_t>(den)};
}

constexpr Int128 times_ten_plus(Int128 x, int digit) {
  if (x > (Int128{1} << 123)) ratio_overflow();
  return x * 10 + digit;
}

constexpr Int128 digits_of(const Decimal& decimal) {
  Int128 value = 0;
  for (const char digit : decimal.whole) value = times_ten_plus(value, digit - '0');
  for (const char digit : decimal.fraction) value = times_ten_plus(value, digit - '0');
  return value;
}

}  // namespace detail

/// A 64-bit fraction, the usual type of a chance. Arithmetic is exact or throws `Error`.
class Ratio {
 public:
  constexpr Ratio() = default;

  /// Explicit, so that `Ratio p = 1 / 6` does not compile to zero.
  template <std::integral Whole>
  constexpr explicit Ratio(Whole whole) : parts_(detail::make_ratio(whole, 1)) {}

  template <std::integral Top, std::integral Bottom>
  constexpr Ratio(Top num, Bottom den)
      : parts_(
            sizeof(Top) < 8 && sizeof(Bottom) < 8 && den > Bottom{0}
                ? detail::RatioParts{static_cast<std::int64_t>(num), static_cast<std::int64_t>(den)}
                : detail::make_ratio(num, den)) {}

  template <class Top, class Bottom = int>
    requires(std::floating_point<Top> || std::floating_point<Bottom>)
  constexpr Ratio(Top /*num*/, Bottom /*den*/ = 1) {
    static_assert(detail::never<Top>,
                  "probdp: a Ratio cannot be made from floating point, which is already rounded. "
                  "Write Ratio{1, 10}, 0.1_p or Ratio::parse(\"0.1\")");
  }

  /// Reads 0.1, 1/3, 5e-8 or 12.5% exactly.
  static constexpr Ratio parse(std::string_view text) {
    const detail::Numeral numeral = detail::NumeralScanner(text).scan();
    detail::Int128 num = detail::digits_of(numeral.top);
    detail::Int128 den = detail::digits_of(numeral.bottom);
    if (num == 0) return {};
    std::int64_t exponent = numeral.top.exponent - numeral.bottom.exponent;
    for (; exponent > 0; --exponent) num = detail::times_ten_plus(num, 0);
    for (; exponent < 0; ++exponent) den = detail::times_ten_plus(den, 0);
    return Ratio(detail::reduce_ratio(numeral.negative ? -num : num, den));
  }

  /// In lowest terms; the denominator is positive.
  constexpr std::int64_t numerator() const { return parts_.num / common_factor(); }
  constexpr std::int64_t denominator() const { return parts_.den / common_factor(); }

  /// To Rational's backend, so that Boost takes a Ratio wherever it takes an integer.
  operator boost::multiprecision::gmp_rational() const;
  template <std::floating_point T>
  constexpr explicit operator T() const {
    return static_cast<T>(parts_.num) / static_cast<T>(parts_.den);
  }

  friend constexpr Ratio operator-(Ratio a) { return {-a.parts_.num, a.parts_.den}; }
  friend constexpr Ratio operator+(Ratio a, Ratio b) {
    if (a.den() == b.den()) return from(a.num() + b.num(), a.den());
    return from(a.num() * b.den() + b.num() * a.den(), a.den() * b.den());
  }
  friend constexpr Ratio operator-(Ratio a, Ratio b) { return a + -b; }
  friend constexpr Ratio operator*(Ratio a, Ratio b) {
    return from(a.num() * b.num(), a.den() * b.den());
  }
  friend constexpr Ratio operator/(Ratio a, Ratio b) {
    return from(a.num() * b.den(), a.den() * b.num());
  }
  friend constexpr bool operator==(Ratio a, Ratio b) { return (a <=> b) == 0; }
  friend constexpr std::strong_ordering operator<=>(Ratio a, Ratio b) {
    return a.num() * b.den() <=> b.num() * a.den();
  }

  friend constexpr Ratio operator+(Ratio a, std::integral auto b) { return a + Ratio(b); }
  friend constexpr Ratio operator-(Ratio a, std::integral auto b) { return a - Ratio(b); }
  friend constexpr Ratio operator*(Ratio a, std::integral auto b) { return a * Ratio(b); }
  friend constexpr Ratio operator/(Ratio a, std::integral auto b) { return a / Ratio(b); }
  friend constexpr Ratio operator+(std::integral auto a, Ratio b) { return Ratio(a) + b; }
  friend constexpr Ratio operator-(std::integral auto a, Ratio b) { return Ratio(a) - b; }
  friend constexpr Ratio operator*(std::integral auto a, Ratio b) { return Ratio(a) * b; }
  friend constexpr Ratio operator/(std::integral auto a, Ratio b) { return Ratio(a) / b; }
  friend constexpr bool operator==(Ratio a, std::integral auto b) { return a == Ratio(b); }
  friend constexpr auto operator<=>(Ratio a, std::integral auto b) { return a <=> Ratio(b); }

  constexpr Ratio& operator+=(auto other) { return *this = *this + other; }
  constexpr Ratio& operator-=(auto other) { return *this = *this - other; }
  constexpr Ratio& operator*=(auto other) { return *this = *this * other; }
  constexpr Ratio& operator/=(auto other) { return *this = *this / other; }

  friend std::ostream& operator<<(std::ostream& out, Ratio x) { return out << x.text(); }

  friend constexpr detail::RatioParts unreduced_parts(Ratio x) { return x.parts_; }

 private:
  constexpr explicit Ratio(detail::RatioParts parts) : parts_(parts) {}
  static constexpr Ratio from(detail::Int128 num, detail::Int128 den) {
    return Ratio(detail::make_ratio(num, den));
  }
  std::string text() const;
  constexpr detail::Int128 num() const { return parts_.num; }
  constexpr detail::Int128 den() const { return parts_.den; }
  constexpr std::int64_t common_factor() const { return std::gcd(parts_.num, parts_.den); }

  detail::RatioParts parts_;
};

inline namespace literals {

/// `0.006_p` is exactly 6/1000.
template <char... Characters>
consteval Ratio operator""_p() {
  std::array<char, sizeof...(Characters)> text{};
  std::size_t size = 0;
  for (const char c : {Characters...}) {
    if (c != '\'') text.at(size++) = c;
  }
  return Ratio::parse({text.data(), size});
}

}  // namespace literals
}  // namespace probdp
