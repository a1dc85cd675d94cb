#pragma once

#include <boost/multiprecision/mpfr.hpp>
#include <concepts>

#include "probdp/number/modular.hpp"

namespace probdp {

/// Floating point that works with `Digits` decimal digits. The bounds say how many are right.
template <unsigned Digits>
using BigFloat = boost::multiprecision::number<boost::multiprecision::mpfr_float_backend<Digits>,
                                               boost::multiprecision::et_off>;

namespace detail {

template <class T>
inline constexpr bool is_big_float = false;
template <unsigned Digits>
inline constexpr bool is_big_float<BigFloat<Digits>> = Digits > 0;

template <class T>
concept FloatingNumber = std::same_as<T, double> || std::same_as<T, long double> || is_big_float<T>;

}  // namespace detail

/// The types in which an engine can answer.
template <class T>
concept Number = detail::FloatingNumber<T> || std::same_as<T, Rational> || detail::prime_of<T> != 0;

namespace detail {

/// What entry points accept as a number type. It is checked inside, where the error can be short.
template <class T>
concept NumberArgument = std::is_object_v<T>;

template <class T>
consteval bool check_number() {
  static_assert(Number<T>,
                "probdp: an answer cannot have this number type. Ask for double, long double, "
                "probdp::BigFloat<50>, probdp::Rational or probdp::Modular<998244353>");
  return Number<T>;
}

/// Stands in for a type that was already reported as wrong, so that nothing else is.
template <class T>
using NumberOr = std::conditional_t<Number<T>, T, double>;

}  // namespace detail
}  // namespace probdp
