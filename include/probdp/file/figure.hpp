// A number from a file or an array, exact and in twelve bytes unless it is long.
#pragma once

#include <cmath>
#include <deque>

#include "probdp/model/chance.hpp"
#include "probdp/source/chance_sum.hpp"

namespace probdp::detail {

/// Beyond those of any floating-point type that a program prints.
inline constexpr std::int64_t max_file_exponent = 5000;

#pragma pack(push, 4)
struct Figure {
  std::uint64_t top = 0;  // if `pooled`, the place in the pool; if `binary`, a double's bits
  std::uint32_t bottom : 27 = 0;  // a fraction's denominator, or a decimal's printed places
  std::uint32_t fraction : 1 = 0;
  std::uint32_t pooled : 1 = 0;
  std::uint32_t binary : 1 = 0;
  std::uint32_t negative : 1 = 0;
  std::uint32_t percent : 1 = 0;

  bool zero() const { return top == 0 && pooled == 0; }
};
#pragma pack(pop)

inline constexpr auto powers_of_ten = [] {
  std::array<std::uint64_t, 20> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers.at(i) = 10 * powers.at(i - 1);
  return powers;
}();

/// Makes Figures, and holds the long ones.
class Figures {
 public:
  /// Nothing if its exponent is beyond the limit.
  std::optional<Figure> make(const Numeral& numeral) {
    const auto extreme = [](const Decimal& x) {
      return std::abs(x.exponent) >
             max_file_exponent + std::ssize(x.whole) + std::ssize(x.fraction);
    };
    if (extreme(numeral.top) || extreme(numeral.bottom)) return std::nullopt;
    Figure figure;
    figure.fraction = numeral.fraction;
    figure.percent = numeral.percent;
    const std::int64_t places = numeral.fraction ? 0 : std::max<std::int64_t>(-numeral.place, 0);
    const std::optional<std::uint64_t> top = scaled(numeral.top, places);
    const std::optional<std::uint64_t> bottom =
        numeral.fraction ? scaled(numeral.bottom, 0) : places;
    figure.negative = numeral.negative && !numeral.zero();
    if (top && bottom && *bottom < most_bottom) {
      figure.top = *top;
      figure.bottom = *bottom % most_bottom;
    } else if (!numeral.zero()) {
      figure.bottom = static_cast<std::uint64_t>(places) % most_bottom;
      pool(figure, to_rational(numeral));
    }
    return figure;
  }

  /// For one that is finite.
  static Figure of_double(double x) {
    return {.top = std::bit_cast<std::uint64_t>(std::abs(x)),
            .binary = x != 0 ? 1U : 0U,
            .negative = x < 0 ? 1U : 0U};
  }

  Rational exact(Figure x) const {
    if (x.pooled) return pool_[x.top];
    if (x.zero()) return 0;
    if (x.binary) return Rational(double_in(x));
    const Integer bottom = x.fraction ? Integer(x.bottom) : pow(Integer(10), x.bottom);
    const std::uint64_t digits = x.top;  // a packed field cannot be passed by reference
    const Integer top = digits;
    return {x.negative ? -top : top, bottom};
  }

  /// Within three roundings, if the result is a normal double.
  double rounded(Figure x) const {
    if (x.zero()) return 0;
    if (x.binary) return double_in(x);
    if (x.pooled || (!x.fraction && x.bottom > 2 * most_exact_places))
      return nearest_double(exact(x));
    const double top = x.negative ? -static_cast<double>(x.top) : static_cast<double>(x.top);
    if (x.fraction) return top / x.bottom;
    if (x.bottom == 0) return top;
    const std::uint32_t places = std::min<std::uint32_t>(x.bottom, most_exact_places);
    return top / exact_power(places) / exact_power(x.bottom - places);
  }

  /// Nothing if it does not fit.
  static std::optional<RatioParts> parts(Figure x) {
    if (x.zero()) return RatioParts{};
    if (x.binary) return parts(double_in(x));
    if (x.pooled || !fits_ratio(x.top) || (!x.fraction && x.bottom > 18)) return std::nullopt;
    const auto top = static_cast<std::int64_t>(x.top);
    return RatioParts{
        x.negative ? -top : top,
        static_cast<std::int64_t>(x.fraction ? x.bottom : powers_of_ten.at(x.bottom))};
  }

  /// All that fit have the same denominator, so that they add and divide with no gcd.
  static std::optional<RatioParts> parts(double x) {
    constexpr std::int64_t unit = std::int64_t{1} << 60U;
    constexpr double most = 4;
    const double units = x * static_cast<double>(unit);
    if (!(std::abs(x) < most) || units != std::trunc(units)) return std::nullopt;
    return RatioParts{static_cast<std::int64_t>(units), unit};
  }

  /// For one that is `binary`.
  static double double_in(Figure x) {
    const std::uint64_t bits = x.top;  // a packed field cannot be passed by reference
    return x.negative ? -std::bit_cast<double>(bits) : std::bit_cast<double>(bits);
  }

  Chance given(Figure x) const {
    if (const std::optional<RatioParts> small = parts(x)) return {small->num, small->den};
    return exact(x);
  }

  std::size_t bytes() const { return bytes_; }

 private:
  static constexpr std::uint32_t most_bottom = 1U << 27U;

  /// A double holds ten to this power exactly.
  static constexpr std::uint32_t most_exact_places = 22;

  static double exact_power(std::uint32_t places) {
    return static_cast<double>(powers_of_ten.at(places / 2)) *
           static_cast<double>(powers_of_ten.at(places - places / 2));
  }

  /// `x` times 10^places, if that is a whole number of 64 bits.
  static std::optional<std::uint64_t> scaled(const Decimal& x, std::int64_t places) {
    std::uint64_t value = 0;
    for (const std::string_view digits : {x.whole, x.fraction}) {
      for (const char digit : digits) {
        if (value >= powers_of_ten[18]) return std::nullopt;
        value = value * 10 + static_cast<std::uint64_t>(digit - '0');
      }
    }
    const auto power = static_cast<std::size_t>(x.exponent + places);
    if (value != 0 && (power >= powers_of_ten.size() ||
                       __builtin_mul_overflow(value, powers_of_ten.at(power), &value))) {
      return std::nullopt;
    }
    return value;
  }

  void pool(Figure& figure, Rational x) {
    figure.pooled = 1;
    figure.top = pool_.size();
    bytes_ +=
        (mpz_size(mpq_numref(raw(x))) + mpz_size(mpq_denref(raw(x))) + 10) * sizeof(mp_limb_t);
    pool_.push_back(std::move(x));
  }

  std::deque<Rational> pool_;
  std::size_t bytes_ = 0;
};

/// The exact sum of Figures that are not negative, in machine words where it can be.
class FigureSum {
 public:
  explicit FigureSum(const Figures& figures) : figures_(&figures) {}

  void add(Figure x) {
    if (x.zero()) return;
    if (x.binary && add_double(Figures::double_in(x))) return;
    if (!x.pooled && !x.fraction && !x.binary && add_decimal(x.top, x.bottom)) return;
    if (const std::optional<RatioParts> parts = Figures::parts(x); parts && add_fraction(*parts))
      return;
    rest_ = rest_.value_or(0) + figures_->exact(x);
    if (mpz_size(mpq_denref(raw(*rest_))) > 100'000) {
      throw LimitError(
          "the fractions of one row have a common denominator of over a million digits; round "
          "them");
    }
  }

  Rational exact() const {
    Integer digits = static_cast<std::uint64_t>(decimals_ >> 64U);
    digits = (digits << 64) + static_cast<std::uint64_t>(decimals_);
    return Rational(digits, pow(Integer(10), places_)) +
           Ratio(fractions_.sum().num, fractions_.sum().den) + Rational(doubles_.high) +
           Rational(doubles_.low) + rest_.value_or(0);
  }

  /// Nothing if it does not fit.
  std::optional<RatioParts> parts() const {
    if (doubles_.high != 0) {
      const std::optional<RatioParts> high = Figures::parts(doubles_.high);
      const std::optional<RatioParts> low = Figures::parts(doubles_.low);
      if (!has_only_doubles() || !high || !low) return std::nullopt;
      return RatioParts{high->num + low->num, high->den};
    }
    if (rest_ || (decimals_ != 0 && fractions_.sum().num != 0)) return std::nullopt;
    if (decimals_ == 0) return fractions_.sum();
    if (places_ > 18 || decimals_ >> 63U != 0) return std::nullopt;
    return RatioParts{static_cast<std::int64_t>(decimals_),
                      static_cast<std::int64_t>(powers_of_ten.at(places_))};
  }

  /// The sum over `whole`, less 1; within a few roundings, and 0 only if exactly so.
  double excess(unsigned whole) const {
    if (!rest_ && fractions_.sum().num == 0 && doubles_.high == 0) {
      const UInt128 unit = power(places_) * whole;
      return static_cast<double>(static_cast<Int128>(decimals_ - unit)) / static_cast<double>(unit);
    }
    if (const std::optional<RatioParts> sum = parts(); sum && sum->num == Int128{sum->den} * whole)
      return 0;
    return Wide(exact() / whole - 1, 53, MPFR_RNDA).to<double>(MPFR_RNDA);
  }

  /// Within two roundings, if the result is a normal double.
  double rounded() const {
    constexpr int exact_bits = std::numeric_limits<double>::digits;
    constexpr double near_one = 0x1p-8;
    if (has_only_doubles()) return doubles_.high + doubles_.low;
    if (const std::optional<RatioParts> sum = parts(); sum && sum->num >> exact_bits == 0)
      return static_cast<double>(sum->num) / static_cast<double>(sum->den);
    const double over = excess(1);
    return std::abs(over) < near_one ? 1 + over : nearest_double(exact());
  }

 private:
  static UInt128 power(unsigned n) {
    return UInt128{powers_of_ten.at(n / 2)} * powers_of_ten.at(n - n / 2);
  }

  bool add_decimal(UInt128 digits, unsigned places) {
    if (places > 34) return false;
    UInt128 sum = decimals_;
    const bool overflows = places > places_
                               ? __builtin_mul_overflow(sum, power(places - places_), &sum)
                               : __builtin_mul_overflow(digits, power(places_ - places), &digits);
    if (overflows || (sum | digits) >> 125U != 0) return false;
    decimals_ = sum + digits;
    places_ = std::max(places_, places);
    return true;
  }

  bool has_only_doubles() const { return !rest_ && decimals_ == 0 && fractions_.sum().num == 0; }

  bool add_double(double x) {
    RealSum sum = doubles_;
    sum.add(x);
    if (sum.exact) doubles_ = sum;
    return sum.exact;
  }

  bool add_fraction(RatioParts x) {
    RatioSum sum = fractions_;
    sum.add(x);
    if (sum.is_exact()) fractions_ = sum;
    return sum.is_exact();
  }

  const Figures* figures_;
  UInt128 decimals_ = 0;  // over 10^places_
  unsigned places_ = 0;
  RatioSum fractions_;
  RealSum doubles_;
  std::optional<Rational> rest_;
};

}  // namespace probdp::detail
