// An MPFR number whose precision is chosen at run time and travels with the value. Boost's own
// takes precision from per-thread settings that callers may change, and hides the rounding mode.
#pragma once

#include <algorithm>
#include <concepts>
#include <limits>
#include <utility>

#include "probdp/number/big_float.hpp"

namespace probdp::detail {

class Wide {
 public:
  static constexpr long least_bits = std::max(64, std::numeric_limits<long double>::digits);

  Wide() : Wide(0.0) {}
  /// Exact.
  Wide(double x, long bits = least_bits) {
    mpfr_init2(data_, bits);
    mpfr_set_d(data_, x, MPFR_RNDN);
  }
  /// Exact.
  template <std::same_as<long double> T>
  Wide(T x) : Wide() {
    mpfr_set_ld(data_, x, MPFR_RNDN);
  }
  Wide(const Rational& x, long bits, mpfr_rnd_t mode) : Wide(0.0, bits) {
    mpfr_set_q(data_, raw(x), mode);
  }
  Wide(const Wide& other) {
    mpfr_init2(data_, other.bits());
    mpfr_set(data_, other.data_, MPFR_RNDN);
  }
  Wide(Wide&& other) noexcept : Wide() { mpfr_swap(data_, other.data_); }
  Wide& operator=(const Wide& other) {
    if (this == &other) return *this;
    if (bits() != other.bits()) mpfr_set_prec(data_, other.bits());
    mpfr_set(data_, other.data_, MPFR_RNDN);
    return *this;
  }
  Wide& operator=(Wide&& other) noexcept {
    mpfr_swap(data_, other.data_);
    return *this;
  }
  ~Wide() { mpfr_clear(data_); }

  mpfr_ptr get() { return data_; }
  mpfr_srcptr get() const { return data_; }
  long bits() const { return mpfr_get_prec(data_); }
  bool finite() const { return mpfr_number_p(data_) != 0; }
  bool zero() const { return mpfr_zero_p(data_) != 0; }
  int sign() const { return mpfr_sgn(data_); }

  /// Raises the precision, which keeps the value.
  void widen(long to_bits) {
    if (bits() < to_bits) mpfr_prec_round(data_, to_bits, MPFR_RNDN);
  }

  /// `operation` (mpfr_add and its kin) at the larger precision of the two.
  static Wide apply(int (*operation)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t), const Wide& a,
                    const Wide& b, mpfr_rnd_t mode = MPFR_RNDN) {
    Wide result(0.0, std::max(a.bits(), b.bits()));
    operation(result.data_, a.data_, b.data_, mode);
    return result;
  }

  friend Wide operator+(const Wide& a, const Wide& b) { return apply(mpfr_add, a, b); }
  friend Wide operator-(const Wide& a, const Wide& b) { return apply(mpfr_sub, a, b); }
  friend Wide operator*(const Wide& a, const Wide& b) { return apply(mpfr_mul, a, b); }
  friend Wide operator/(const Wide& a, const Wide& b) { return apply(mpfr_div, a, b); }
  friend Wide operator-(Wide a) {
    mpfr_neg(a.data_, a.data_, MPFR_RNDN);
    return a;
  }
  friend Wide abs(Wide a) {
    mpfr_abs(a.data_, a.data_, MPFR_RNDN);
    return a;
  }
  friend Wide ldexp(Wide a, long power) {
    mpfr_mul_2si(a.data_, a.data_, power, MPFR_RNDN);
    return a;
  }
  friend bool operator==(const Wide& a, const Wide& b) {
    return mpfr_equal_p(a.data_, b.data_) != 0;
  }
  friend std::partial_ordering operator<=>(const Wide& a, const Wide& b) {
    if (mpfr_unordered_p(a.data_, b.data_) != 0) return std::partial_ordering::unordered;
    return mpfr_cmp(a.data_, b.data_) <=> 0;
  }

  template <FloatingNumber T>
  T to(mpfr_rnd_t mode = MPFR_RNDN) const {
    if constexpr (std::same_as<T, double>) {
      return mpfr_get_d(data_, mode);
    } else if constexpr (std::same_as<T, long double>) {
      return mpfr_get_ld(data_, mode);
    } else {
      T result;
      mpfr_set(result.backend().data(), data_, mode);
      return result;
    }
  }

  /// Exact; the value must be finite.
  Rational to_rational() const {
    Rational result;
    mpfr_get_q(raw(result), data_);
    return result;
  }

 private:
  mpfr_t data_;
};

/// The exact value of any floating-point number.
template <FloatingNumber T>
Wide to_wide(const T& x) {
  if constexpr (is_big_float<T>) {
    Wide result(0.0, mpfr_get_prec(x.backend().data()));
    mpfr_set(result.get(), x.backend().data(), MPFR_RNDN);
    return result;
  } else {
    return x;
  }
}

}  // namespace probdp::detail
