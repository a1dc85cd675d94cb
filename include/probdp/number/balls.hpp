// Running error analysis in floating point of a fixed size: every operation returns a midpoint and
// a radius that encloses the exact result for any operands within the operands' radii.
#pragma once

#include <cfenv>
#include <cmath>
#include <limits>

#include "probdp/number/build.hpp"
#include "probdp/number/extended.hpp"
#include "probdp/number/field.hpp"
#include "probdp/number/roundings.hpp"

namespace probdp::detail {

template <class Real>
struct Ball {
  Real mid{};
  Real rad{};
};

inline double to_double(double x) { return x; }
inline double to_double(Extended x) { return x.to_double(); }
inline double to_double(const Wide& x) { return x.to<double>(); }

/// The proofs assume rounding to nearest and gradual underflow. The caller's settings come back.
class DefaultFloatingPoint {
 public:
  DefaultFloatingPoint(const DefaultFloatingPoint&) = delete;
  DefaultFloatingPoint& operator=(const DefaultFloatingPoint&) = delete;

#ifdef FE_DFL_MODE  // the modes alone, which are far quicker to switch than the whole environment
  DefaultFloatingPoint() {
    fegetmode(&saved_);
    fesetmode(FE_DFL_MODE);
  }
  ~DefaultFloatingPoint() { fesetmode(&saved_); }

 private:
  femode_t saved_{};
#else
  DefaultFloatingPoint() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatingPoint() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
#endif
};

/// What Balls needs to know of its type.
template <class T>
struct RealLimits;

template <>
struct RealLimits<double> {
  static constexpr int digits = std::numeric_limits<double>::digits;
  static constexpr double unit = 0x1p-53;
  static constexpr double tiny = std::numeric_limits<double>::min() * 0x1p82;

  static double from(const Wide& x) { return x.to<double>(); }
  static Wide to_wide(double x) { return x; }
};

template <>
struct RealLimits<Extended> {
  static constexpr int digits = Extended::digits;
  static constexpr Extended unit = Extended::power_of_two(-digits) * (1 + 0x1p-40);
  static constexpr Extended tiny = Extended::power_of_two(-Extended::most_power);

  static Extended from(const Wide& x) { return Extended(x); }
  static Wide to_wide(Extended x) { return x.to_wide(); }
};

template <class T>
  requires requires { RealLimits<T>::digits; }
class Balls {
 public:
  using Real = T;
  using Value = Ball<T>;

  /// The relative error of one rounding.
  static constexpr T unit = RealLimits<T>::unit;
  /// Covers any underflow in one operation, and is large enough to keep subnormals (slow) away.
  static constexpr T tiny = RealLimits<T>::tiny;
  /// Covers the roundings, at most ten, that computing a radius itself makes.
  static constexpr T grow = 1 + 16 * unit;

  static long bits() { return RealLimits<T>::digits; }

  static Value from(const Rational& x) {
    const Estimate close = Estimate::of(x, bits());
    const T mid = RealLimits<T>::from(close.value);
    if (x == 0 || (close.lower == close.upper && size_of(mid) >= tiny && is_finite(mid))) {
      return {mid, 0};
    }
    return rounded(mid, Roundings(1));
  }

  /// A sum of terms whose sizes add up to `size`, each after so many roundings.
  static Value rounded(T mid, T size, Roundings roundings) {
    return {mid, size * roundings.error(Balls()) + tiny};
  }
  static Value rounded(T mid, Roundings roundings) { return rounded(mid, size_of(mid), roundings); }

  /// The vector kernels carry numbers times this, so that none that T can hold comes near the
  /// floor at which they flush or raise a number.
  static constexpr T scale = 0x1p500;

  /// The same as `rounded`, for a sum carried so. The least normal number covers the division, and
  /// all that the floor did.
  static Value unscaled(T mid, T size, Roundings roundings) {
    const T least = std::numeric_limits<T>::min();
    return {mid / scale, (size / scale * roundings.error(Balls()) + least) * grow};
  }
  static Value unscaled(T mid, Roundings roundings) {
    return unscaled(mid, size_of(mid), roundings);
  }

  static bool is_zero(const Value& x) { return x.mid == 0 && x.rad == 0; }
  static void clear(Value& x) { x = {}; }
  static void negate(Value& x) { x.mid = -x.mid; }

  static void add(Value& sum, const Value& x) { operate<add_here>(sum, x); }
  static void add_product(Value& sum, const Value& a, const Value& b) {
    operate<add_product_here>(sum, a, b);
  }
  static void divide(Value& x, const Value& by) { operate<divide_here>(x, by); }

  static void settle(Value& x) {
    if (size_of(x.mid) < tiny && x.mid != 0) x = {0, (x.rad + tiny) * grow};
  }

  /// Adds `extra` to the radius.
  static void widen(Value& x, T extra) { x.rad = (x.rad + extra) * grow; }

  /// No less than any number in the ball.
  static T upper(const Value& x) {
    const T sum = x.mid + x.rad;
    return sum + 4 * unit * size_of(sum);
  }
  /// Covers any underflow in the operations of one row.
  static T underflow() { return tiny; }
  static bool is_finite(T x) {
    using std::isfinite;
    return isfinite(x);
  }
  /// Whether a positive number is far from both underflow and overflow.
  static bool is_normal(T x) { return x >= tiny * 0x1p70 && x <= 1 / tiny; }
  /// The relative error of so many roundings.
  static constexpr T in_roundings(double count) { return unit * count; }
  /// The radius, in roundings of the midpoint.
  static Roundings roundings_in(const Value& x) {
    return Roundings(x.rad == 0 ? 0 : to_double(x.rad / size_of(x.mid) / unit) * 1.001);
  }

  static std::size_t heap_bytes(const Value& /*x*/) { return 0; }
  static Answer answer(const Value& x) {
    return Estimate::around(RealLimits<T>::to_wide(x.mid), RealLimits<T>::to_wide(x.rad));
  }

 private:
  /// An operation on balls of Extended is hundreds of instructions. So a call costs it little, and
  /// a copy in every loop would double the time to compile the solvers.
  template <auto Operation>
  static void operate(Value& into, const auto&... operands) {
    if constexpr (std::same_as<T, double>) {
      Operation(into, operands...);
    } else {
      operate_apart<Operation>(into, operands...);
    }
  }
  template <auto Operation>
  [[gnu::noinline, gnu::flatten]] static void operate_apart(Value& into, const auto&... operands) {
    Operation(into, operands...);
  }

  static void add_here(Value& sum, const Value& x) {
    if (is_zero(x)) return;
    const bool first = sum.mid == 0;
    sum.mid = sum.mid + x.mid;
    sum.rad = (sum.rad + x.rad + (first ? T() : unit * size_of(sum.mid)) + tiny) * grow;
  }

  static void add_product_here(Value& sum, const Value& a, const Value& b) {
    if (is_zero(b) || is_zero(a)) return;
    const T term = a.mid * b.mid;
    const T mid = sum.mid + term;
    const T carried = size_of(a.mid) * b.rad + a.rad * (size_of(b.mid) + b.rad);
    const T made = (a.mid == 1 ? T() : size_of(term)) + (sum.mid == 0 ? T() : size_of(mid));
    sum = {mid, (sum.rad + (carried + (unit * made + tiny))) * grow};
  }

  static void divide_here(Value& x, const Value& by) {
    if (is_zero(x)) return;
    const T size = size_of(by.mid);
    x.mid = x.mid / by.mid;
    const T carried = (x.rad + size_of(x.mid) * by.rad + tiny) / (size - by.rad);
    x.rad = 2 * by.rad < size ? (carried + unit * size_of(x.mid) + tiny) * grow
                              : T(std::numeric_limits<double>::infinity());
  }

  static T size_of(T x) {
    using std::abs;
    return abs(x);
  }
};

/// The next precision to try.
inline long wider(long bits) { return bits < Extended::digits ? Extended::digits : 2 * bits; }

}  // namespace probdp::detail
