// Numbers that carry their proof through a user's own arithmetic.
#pragma once

#include <cmath>
#include <limits>
#include <ostream>

#include "probdp/number/answer.hpp"
#include "probdp/number/build.hpp"

namespace probdp {

template <Number T>
class Result;

template <Number T = double>
class Proven;

namespace detail {

template <class T>
concept AnyResult = requires(const T& x) { []<Number N>(const Result<N>&) {}(x); };

template <class T>
concept AnyProven = requires(const T& x) { []<Number N>(const Proven<N>&) {}(x); };

/// A number that comes with its proof.
template <class T>
concept WithProof = AnyResult<T> || AnyProven<T>;

template <WithProof T>
using ProvenOf = Proven<decltype(std::declval<const T&>().value())>;

[[noreturn]] void reject_infinite_result();
[[noreturn]] void reject_division_by_zero();

/// `digits` is 0 for a double.
std::ostream& print_answer(std::ostream& out, const Answer& answer, long digits);

template <Number T>
inline constexpr long printed_digits = is_big_float<T> ? std::numeric_limits<T>::digits10 : 0;

/// The arithmetic of a Proven in an exact type.
template <Number T>
struct Enclosure {
  T mid{};
  /// Any other residue of 0 may stand for a multiple of the prime.
  bool is_plain_zero = true;

  static Enclosure of(const auto& x) { return {T(x), x == 0}; }
  static Enclosure of_result(const Result<T>& result) { return {result.value(), false}; }

  Enclosure negated() const { return {-mid, is_plain_zero}; }
  Enclosure plus(const Enclosure& other) const {
    return {mid + other.mid, is_plain_zero && other.is_plain_zero};
  }
  Enclosure times(const Enclosure& other) const {
    return {mid * other.mid, is_plain_zero || other.is_plain_zero};
  }
  Enclosure over(const Enclosure& other) const {
    if (other.mid == 0) reject_division_by_zero();
    return {mid / other.mid, is_plain_zero};
  }
  Enclosure greater(const Enclosure& other) const { return mid < other.mid ? other : *this; }
};

/// In floating point, the true number is within `rad` of `mid`. This is compiled with a user's
/// code, so unlike the solvers' Balls it counts on no rounding mode and keeps a 0 exact.
template <FloatingNumber T>
struct Enclosure<T> {
  T mid{};
  T rad{};

  template <class X>
  static Enclosure of(const X& x) {
    if constexpr (std::same_as<X, Rational>) {
      const Estimate close = Estimate::of(x, Limits::digits);
      return between(close.value.to<T>(), close.lower.to<T>(MPFR_RNDD),
                     close.upper.to<T>(MPFR_RNDU));
    } else if constexpr (std::same_as<X, Ratio>) {
      return of_parts(unreduced_parts(x));
    } else if constexpr (std::integral<X> && std::numeric_limits<X>::digits > Limits::digits) {
      const auto near = static_cast<T>(x);
      const auto least_rounded = static_cast<T>(X{1} << Limits::digits);
      return {near, size_of(near) < least_rounded ? T() : unit() * size_of(near)};
    } else if constexpr (std::floating_point<X> &&
                         std::numeric_limits<X>::digits > Limits::digits) {
      return of(Rational(x));
    } else {
      return {static_cast<T>(x)};
    }
  }

  static Enclosure of_result(const Result<T>& result) {
    if (result.infinite() != 0) reject_infinite_result();
    return between(result.value(), result.lower(), result.upper());
  }

  Enclosure negated() const { return {-mid, rad}; }

  [[gnu::always_inline]] Enclosure plus(const Enclosure& other) const {
    const T sum = mid + other.mid;
    const T made = unit() * grow() * size_of(sum);
    if (is_plainly_exact()) return {sum, other.rad * grow() + made};
    if (other.is_plainly_exact()) return {sum, rad * grow() + made};
    return {sum, (rad + (other.rad + made)) * grow()};
  }

  [[gnu::always_inline]] Enclosure times(const Enclosure& other) const {
    const T product = mid * other.mid;
    const T error = is_plainly_exact() ? other.error_times(*this) : error_times(other);
    if (error < near_underflow()) [[unlikely]] {
      return {product, is_zero() || other.is_zero() ? T() : 2 * near_underflow()};
    }
    return {product, error};
  }

  Enclosure over(const Enclosure& other) const {
    const T quotient = mid / other.mid;
    const T least = size_of(other.mid) - other.rad;
    const T carried = rad + size_of(quotient) * other.rad;
    const bool is_plain =
        least > 0 && size_of(quotient) >= near_underflow() && size_of(mid) >= near_underflow();
    if (is_plain) [[likely]] {
      return {quotient, (carried / least + unit() * size_of(quotient)) * grow()};
    }
    if (other.is_zero()) reject_division_by_zero();
    if (!(least > 0)) return {quotient, Limits::infinity()};
    if (is_zero()) return {};
    const T lost = near_underflow() * (1 + other.rad);
    return {quotient, ((carried + lost) / least + unit() * size_of(quotient) + lost) * grow()};
  }

  /// Where the bounds overlap, the greater of two numbers moves by no more than either does.
  Enclosure greater(const Enclosure& other) const {
    const T doubt = (rad + other.rad) * grow();
    if (size_of(mid - other.mid) > doubt) [[likely]] {
      return mid < other.mid ? other : *this;
    }
    const bool has_overflowed = !(doubt + size_of(mid) + size_of(other.mid) <= Limits::max());
    return {std::max(mid, other.mid),
            has_overflowed ? Limits::infinity() : std::max(rad, other.rad)};
  }

  Answer answer() const { return Estimate::around(to_wide(mid), to_wide(rad)); }

 private:
  using Limits = std::numeric_limits<T>;

  /// The relative error of a rounding in any direction.
  static T unit() { return Limits::epsilon(); }
  /// Covers the roundings that computing a radius itself makes.
  static T grow() { return 1 + 8 * unit(); }
  /// Above this, what underflow takes from a radius is far less than `grow` adds to it.
  static T near_underflow() { return Limits::min() / (unit() * unit()); }

  static T size_of(const T& x) {
    using std::abs;
    return abs(x);
  }

  static Enclosure between(const T& value, const T& lower, const T& upper) {
    return {value, std::max<T>(upper - value, value - lower) * grow()};
  }

  /// Whether the compiler can see that, as with an integer or a plain number in a formula.
  [[gnu::always_inline]] bool is_plainly_exact() const {
    if constexpr (std::floating_point<T>) return __builtin_constant_p(rad) && rad == 0;
    return false;
  }

  /// Of the product, unless this itself underflows. What depends on `factor` alone can be lifted
  /// out of a loop.
  [[gnu::always_inline]] T error_times(const Enclosure& factor) const {
    const T size = std::max(size_of(factor.mid), near_underflow());
    const T made = unit() * grow() * size;
    if (factor.is_plainly_exact()) return rad * (size * grow()) + size_of(mid) * made;
    return rad * ((size + factor.rad) * grow()) + size_of(mid) * (factor.rad * grow() + made);
  }

  static Enclosure of_parts(RatioParts x) {
    const T quotient = static_cast<T>(x.num) / static_cast<T>(x.den);
    const bool parts_are_exact = (std::abs(x.num) | x.den) >> std::min(Limits::digits, 63) == 0;
    if (!parts_are_exact) [[unlikely]] {
      return {quotient, 4 * unit() * size_of(quotient)};
    }
    const bool is_exact = x.num == x.den || (x.den & (x.den - 1)) == 0;
    return {quotient, is_exact ? T() : unit() * size_of(quotient)};
  }

  bool is_zero() const { return mid == 0 && rad == 0; }
};

}  // namespace detail

/// A number with bounds that hold through any arithmetic, or a plain exact one if T is exact. It
/// can be a chance, a payoff or a reward of a model.
template <Number T>
class Proven {
 public:
  Proven() = default;

  template <class X>
    requires std::integral<X> || std::same_as<X, Ratio> || std::same_as<X, Rational> ||
             std::same_as<X, T> || std::same_as<X, double> || std::same_as<X, float>
  Proven(const X& x) {
    constexpr bool loses_proof = std::floating_point<X> && !detail::FloatingNumber<T>;
    static_assert(!loses_proof,
                  "probdp: an exact Proven cannot be made from floating point, which is already "
                  "rounded. Write Ratio{1, 10} or 0.1_p");
    if constexpr (!loses_proof) number_ = Enclosure::of(x);
  }

  /// Throws if the result is infinite.
  Proven(const Result<T>& result) : number_(Enclosure::of_result(result)) {}

  T value() const { return number_.mid; }

  /// The true number is at least this, rounding included.
  T lower() const
    requires detail::FloatingNumber<T>
  {
    return bound(MPFR_RNDD);
  }
  /// The true number is at most this, rounding included.
  T upper() const
    requires detail::FloatingNumber<T>
  {
    return bound(MPFR_RNDU);
  }

  friend Proven operator-(const Proven& a) { return Proven(a.number_.negated()); }
  friend Proven operator+(const Proven& a, const Proven& b) {
    return Proven(a.number_.plus(b.number_));
  }
  friend Proven operator-(const Proven& a, const Proven& b) { return a + -b; }
  friend Proven operator*(const Proven& a, const Proven& b) {
    return Proven(a.number_.times(b.number_));
  }
  /// Throws if `b` is exactly 0. If its bounds hold 0, those of the quotient are infinite.
  friend Proven operator/(const Proven& a, const Proven& b) {
    return Proven(a.number_.over(b.number_));
  }

  Proven& operator+=(const Proven& other) { return *this = *this + other; }
  Proven& operator-=(const Proven& other) { return *this = *this - other; }
  Proven& operator*=(const Proven& other) { return *this = *this * other; }
  Proven& operator/=(const Proven& other) { return *this = *this / other; }

  // As friends, these are preferred to the standard ones under `using namespace std`.
  friend Proven max(const Proven& a, const Proven& b) { return a.greater(b); }
  friend Proven min(const Proven& a, const Proven& b) { return -(-a).greater(-b); }

  /// The value and, in floating point, its bounds.
  friend std::ostream& operator<<(std::ostream& out, const Proven& x) {
    if constexpr (detail::FloatingNumber<T>) {
      return detail::print_answer(out, x.number_.answer(), detail::printed_digits<T>);
    } else {
      return out << x.value();
    }
  }

 private:
  using Enclosure = detail::Enclosure<T>;

  explicit Proven(Enclosure number) : number_(std::move(number)) {}

  friend const Enclosure& enclosure_of(const Proven& x) { return x.number_; }

  Proven greater(const Proven& other) const {
    static_assert(detail::prime_of<T> == 0,
                  "probdp: residues have no order, so no min or max. Decide in Rational");
    if constexpr (detail::prime_of<T> == 0) return Proven(number_.greater(other.number_));
    return *this;
  }

  T bound(mpfr_rnd_t mode) const {
    detail::require_ieee_arithmetic();
    return detail::to_number<T>(number_.answer(), mode);
  }

  Enclosure number_;
};

template <Number T>
Proven(const Result<T>&) -> Proven<T>;

namespace detail {

/// The Proven that two operands meet in.
template <class A, class B>
  requires WithProof<A> || WithProof<B>
using CommonProven = ProvenOf<std::conditional_t<WithProof<A>, A, B>>;

template <class A, class B>
concept Combine = std::convertible_to<const A&, CommonProven<A, B>> &&
                  std::convertible_to<const B&, CommonProven<A, B>>;

/// A result beside another, or beside a plain number.
template <class A, class B>
concept CombineResults = !AnyProven<A> && !AnyProven<B> && Combine<A, B>;

}  // namespace detail

template <class A, class B>
  requires detail::CombineResults<A, B>
auto operator+(const A& a, const B& b) {
  return detail::CommonProven<A, B>(a) + b;
}

template <class A, class B>
  requires detail::CombineResults<A, B>
auto operator-(const A& a, const B& b) {
  return detail::CommonProven<A, B>(a) - b;
}

template <class A, class B>
  requires detail::CombineResults<A, B>
auto operator*(const A& a, const B& b) {
  return detail::CommonProven<A, B>(a) * b;
}

template <class A, class B>
  requires detail::CombineResults<A, B>
auto operator/(const A& a, const B& b) {
  return detail::CommonProven<A, B>(a) / b;
}

template <Number T>
Proven<T> operator-(const Result<T>& result) {
  return -Proven<T>(result);
}

template <class A, class B>
  requires detail::Combine<A, B>
detail::CommonProven<A, B> max(const A& a, const B& b) {
  return max(detail::CommonProven<A, B>(a), detail::CommonProven<A, B>(b));
}

template <class A, class B>
  requires detail::Combine<A, B>
detail::CommonProven<A, B> min(const A& a, const B& b) {
  return min(detail::CommonProven<A, B>(a), detail::CommonProven<A, B>(b));
}

}  // namespace probdp
