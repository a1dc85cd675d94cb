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

}  // namespace probdp::detail
