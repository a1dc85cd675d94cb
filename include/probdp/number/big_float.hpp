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

}  // namespace probdp
