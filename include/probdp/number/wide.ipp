#pragma once

#include "probdp/number/build.hpp"
#include "probdp/number/wide.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE Rational Wide::to_rational() const {
  Rational result;
  mpfr_get_q(raw(result), data_);
  return result;
}

PROBDP_COMPILED_ONCE void Wide::allocate(std::size_t limb_count) { large_.resize(limb_count); }

PROBDP_COMPILED_ONCE Wide::Wide() { reset(least_bits); }

PROBDP_COMPILED_ONCE Wide::Wide(double x, long bits) {
  reset(bits);
  if (x != 0) mpfr_set_d(data_, x, MPFR_RNDN);
}

PROBDP_COMPILED_ONCE Wide::Wide(const Rational& x, long bits, mpfr_rnd_t mode) : Wide(0.0, bits) {
  mpfr_set_q(data_, raw(x), mode);
}

PROBDP_COMPILED_ONCE Wide::Wide(const Wide& other) : large_(other.large_) { adopt(other); }

PROBDP_COMPILED_ONCE Wide::Wide(Wide&& other) noexcept : large_(std::move(other.large_)) {
  adopt(other);
  if (!large_.empty()) other.reset(least_bits);
}

PROBDP_COMPILED_ONCE Wide& Wide::operator=(Wide other) noexcept {
  large_ = std::move(other.large_);
  adopt(other);
  return *this;
}

PROBDP_COMPILED_ONCE Wide Wide::rounded(long to_bits, mpfr_rnd_t mode) const {
  Wide result(0.0, to_bits);
  mpfr_set(result.data_, data_, mode);
  return result;
}

PROBDP_COMPILED_ONCE Wide Wide::apply(int (*operation)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr,
                                                       mpfr_rnd_t),
                                      const Wide& a, const Wide& b, mpfr_rnd_t mode) {
  Wide result(0.0, std::max(a.bits(), b.bits()));
  operation(result.data_, a.data_, b.data_, mode);
  return result;
}

}  // namespace probdp::detail
