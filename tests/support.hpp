#pragma once

#include <probdp/probdp.hpp>

#include "catch.hpp"
#include "random.hpp"

using namespace probdp;

using Mod = Modular<998244353>;

template <class T>
int compare(const T& x, const Rational& truth) {
  return mpfr_cmp_q(detail::to_wide(x).get(), detail::raw(truth));
}

inline Rational power(const Rational& base, unsigned exponent) {
  return {pow(numerator(base), exponent), pow(denominator(base), exponent)};
}

inline detail::Integer choose(int n, int k) {
  detail::Integer ways;
  mpz_bin_uiui(detail::raw(ways), static_cast<unsigned>(n), static_cast<unsigned>(k));
  return ways;
}

template <class R>
void check_encloses(const R& result, const Rational& truth) {
  INFO(result << " for " << truth.convert_to<double>());
  CHECK(compare(result.lower(), truth) <= 0);
  CHECK(compare(result.upper(), truth) >= 0);
  CHECK(result.lower() <= result.value());
  CHECK(result.value() <= result.upper());
}

template <class R>
void check_tight(const R& result, const Rational& truth, bool tight = true) {
  check_encloses(result, truth);
  INFO(result.method() << ": " << result.lower() << " to " << result.upper());
  CHECK(result.tight() == tight);
}

/// Pull in every number type against the truth, which a double may be too small a type to hold.
template <class M>
void check_pull(const M& model, const Rational& truth, const Options& options = {},
                bool fits_double = true) {
  CHECK(pull<Rational>(model, options).value() == truth);
  CHECK(pull<Mod>(model, options).value() == Mod(truth));
  check_tight(pull(model, options), truth, fits_double);
  check_tight(pull<long double>(model, options), truth);
  check_tight(pull<BigFloat<30>>(model, options), truth);
}

/// Push and pull in every number type against the truth.
template <class M>
void check_engines(const M& model, const Rational& truth, const Options& options = {},
                   bool fits_double = true) {
  check_pull(model, truth, options, fits_double);
  CHECK(push<Rational>(model, options).value() == truth);
  CHECK(push<Mod>(model, options).value() == Mod(truth));
  check_tight(push(model, options), truth, fits_double);
  check_tight(push<long double>(model, options), truth);
  check_tight(push<BigFloat<30>>(model, options), truth);
}
