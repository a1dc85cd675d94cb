// An MPFR number whose precision is chosen at run time and travels with the value. Boost's own
// takes precision from per-thread settings that callers may change, and hides the rounding mode.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <limits>
#include <utility>
#include <vector>

#include "probdp/number/big_float.hpp"

namespace probdp::detail {

class Wide {
 public:
  static constexpr long least_bits = std::max(64, std::numeric_limits<long double>::digits);

  Wide();
  /// Exact.
  Wide(double x, long bits = least_bits);
  /// Exact.
  template <std::same_as<long double> T>
  Wide(T x) : Wide() {
    mpfr_set_ld(data_, x, MPFR_RNDN);
  }
  Wide(const Rational& x, long bits, mpfr_rnd_t mode);
  Wide(const Wide& other);
  Wide(Wide&& other) noexcept;
  Wide& operator=(Wide other) noexcept;
  ~Wide() = default;

  /// Not for mpfr_set_prec, mpfr_prec_round or mpfr_swap: the limbs are not MPFR's to move.
  mpfr_ptr get() { return data_; }
  mpfr_srcptr get() const { return data_; }
  long bits() const { return mpfr_get_prec(data_); }
  bool finite() const { return mpfr_number_p(data_) != 0; }
  bool zero() const { return mpfr_zero_p(data_) != 0; }
  int sign() const { return mpfr_sgn(data_); }

  /// Raises the precision, which keeps the value.
  void widen(long to_bits) {
    if (bits() < to_bits) *this = rounded(to_bits, MPFR_RNDN);
  }

  Wide rounded(long to_bits, mpfr_rnd_t mode) const;

  /// `operation` (mpfr_add and its kin) at the larger precision of the two.
  static Wide apply(int (*operation)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t), const Wide& a,
                    const Wide& b, mpfr_rnd_t mode = MPFR_RNDN);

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
  Rational to_rational() const;

 private:
  mp_limb_t* limbs() { return large_.empty() ? small_.data() : large_.data(); }

  void allocate(std::size_t limb_count);

  void reset(long bits) {
    const std::size_t count = mpfr_custom_get_size(bits) / sizeof(mp_limb_t);
    if (count > small_.size()) allocate(count);
    mpfr_custom_init_set(data_, MPFR_ZERO_KIND, 0, bits, limbs());
  }

  /// Takes all but `large_`.
  void adopt(const Wide& other) {
    small_ = other.small_;
    data_[0] = other.data_[0];
    mpfr_custom_move(data_, limbs());
  }

  mpfr_t data_;
  std::array<mp_limb_t, 4> small_{};  // enough for 77 digits, so that most numbers never allocate
  std::vector<mp_limb_t> large_;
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
