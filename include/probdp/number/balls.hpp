// Running error analysis in hardware floating point: every operation returns a midpoint and a
// radius that encloses the exact result for any operands within the operands' radii.
#pragma once

#include <cfenv>
#include <cmath>
#include <limits>

#include "probdp/number/build.hpp"
#include "probdp/number/field.hpp"
#include "probdp/number/roundings.hpp"

namespace probdp::detail {

template <class Real>
struct Ball {
  Real mid{};
  Real rad{};
};

inline double to_double(std::floating_point auto x) { return static_cast<double>(x); }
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

template <std::floating_point T>
class Balls {
 public:
  using Real = T;
  using Value = Ball<T>;

  /// The relative error of one rounding.
  static constexpr T unit = std::numeric_limits<T>::epsilon() / 2;
  /// Covers any underflow in one operation, and is large enough to keep subnormals (slow) away.
  static constexpr T tiny = std::numeric_limits<T>::min() * 0x1p82;
  /// Covers the roundings, at most ten, that computing a radius itself makes.
  static constexpr T grow = 1 + 16 * unit;

  static long bits() { return std::numeric_limits<T>::digits; }

  static Value from(const Rational& x) {
    const Estimate close = Estimate::of(x, bits());
    const T mid = close.value.template to<T>();
    if (x == 0 || (close.lower == close.upper && std::abs(mid) >= tiny && std::isfinite(mid))) {
      return {mid, 0};
    }
    return rounded(mid, Roundings(1));
  }

  /// A sum of terms whose sizes add up to `size`, each after so many roundings.
  static Value rounded(T mid, T size, Roundings roundings) {
    return {mid, size * roundings.error(Balls()) + tiny};
  }
  static Value rounded(T mid, Roundings roundings) {
    return rounded(mid, std::abs(mid), roundings);
  }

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
    return unscaled(mid, std::abs(mid), roundings);
  }

  static bool is_zero(const Value& x) { return x.mid == 0 && x.rad == 0; }
  static void clear(Value& x) { x = {}; }
  static void negate(Value& x) { x.mid = -x.mid; }

  static void add(Value& sum, const Value& x) {
    if (is_zero(x)) return;
    const bool first = sum.mid == 0;
    sum.mid += x.mid;
    sum.rad = (sum.rad + x.rad + (first ? 0 : unit * std::abs(sum.mid)) + tiny) * grow;
  }

  static void add_product(Value& sum, const Value& a, const Value& b) {
    if (is_zero(b) || is_zero(a)) return;
    const T term = a.mid * b.mid;
    const T mid = sum.mid + term;
    const T carried = std::abs(a.mid) * b.rad + a.rad * (std::abs(b.mid) + b.rad);
    const T made = (a.mid == 1 ? 0 : std::abs(term)) + (sum.mid == 0 ? 0 : std::abs(mid));
    sum = {mid, (sum.rad + (carried + (unit * made + tiny))) * grow};
  }

  static void divide(Value& x, const Value& by) {
    if (is_zero(x)) return;
    const T size = std::abs(by.mid);
    x.mid /= by.mid;
    const T carried = (x.rad + std::abs(x.mid) * by.rad + tiny) / (size - by.rad);
    x.rad = 2 * by.rad < size ? (carried + unit * std::abs(x.mid) + tiny) * grow
                              : std::numeric_limits<T>::infinity();
  }

  static void settle(Value& x) {
    if (std::abs(x.mid) < tiny && x.mid != 0) x = {0, (x.rad + tiny) * grow};
  }

  /// Adds `extra` to the radius.
  static void widen(Value& x, T extra) { x.rad = (x.rad + extra) * grow; }

  /// No less than any number in the ball.
  static T upper(const Value& x) {
    const T sum = x.mid + x.rad;
    return sum + 4 * unit * std::abs(sum);
  }
  /// Covers any underflow in the operations of one row.
  static T underflow() { return tiny; }
  static bool is_finite(T x) { return std::isfinite(x); }
  /// Whether a positive number is far from both underflow and overflow.
  static bool is_normal(T x) { return x >= tiny * 0x1p70 && x <= 1 / tiny; }
  /// The relative error of so many roundings.
  static constexpr T in_roundings(double count) { return unit * count; }
  /// The radius, in roundings of the midpoint.
  static Roundings roundings_in(const Value& x) {
    return Roundings(x.rad == 0 ? 0 : x.rad / std::abs(x.mid) / unit * 1.001);
  }

  static std::size_t heap_bytes(const Value& /*x*/) { return 0; }
  static Answer answer(const Value& x) { return Estimate::around(x.mid, x.rad); }
};

/// The next precision to try.
inline long wider(long bits) {
  return bits < Balls<long double>::bits() ? Balls<long double>::bits() : 2 * bits;
}

}  // namespace probdp::detail
