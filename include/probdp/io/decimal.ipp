#pragma once

#include <memory>

#include "probdp/io/decimal.hpp"
#include "probdp/io/text.hpp"
#include "probdp/number/build.hpp"

namespace probdp::detail {

/// From the first up to the second, a number is written with no exponent.
inline constexpr double least_positional = 1e-4;
inline constexpr double most_positional = 1e17;

inline constexpr long double_digits = std::numeric_limits<double>::max_digits10;

inline std::string with_short_exponent(const std::string& text) {
  return replaced(replaced(text, "e-0", "e-"), "e+0", "e+");
}

/// `format` takes a count of digits, a rounding mode and a number.
inline std::string mpfr_text(const char* format, long count, mpfr_rnd_t mode, const Wide& x) {
  char* made = nullptr;
  if (mpfr_asprintf(&made, format, static_cast<int>(count), mode, x.get()) < 0)
    throw std::bad_alloc();
  const std::unique_ptr<char, void (*)(char*)> text(made, mpfr_free_str);
  return replaced(text.get(), ",", ".");  // MPFR follows the locale
}

PROBDP_COMPILED_ONCE std::string decimal(const Wide& x, long count, mpfr_rnd_t mode,
                                         bool keep_zeros) {
  if (x.zero()) return "0";
  std::string text = mpfr_text(keep_zeros ? "%#.*R*g" : "%.*R*g", count, mode, x);
  text = replaced(text, ".e", "e");
  if (text.ends_with('.')) text.pop_back();
  const bool is_whole_with_exponent =
      text.find("e+") != std::string::npos && abs(x) < most_positional;
  return is_whole_with_exponent ? parse_rational(text).str() : with_short_exponent(text);
}

inline std::string double_text(double x, std::chars_format format) {
  std::array<char, 32> text{};
  return {text.begin(), std::to_chars(text.begin(), text.end(), x, format).ptr};
}

/// A long run can have a million such shares, and MPFR would make a power of ten for each. Here
/// neighbours share one.
inline std::string text_beyond_doubles(const Wide& x) {
  constexpr long decades_per_scale = 128;
  constexpr long scale_bits = 128;
  // Times 2^64, since an exponent may have more bits than a double.
  constexpr std::uint64_t log10_of_two = 0x4D10'4D42'7DE7'FBCC;
  const auto decade = static_cast<long>(Int128{mpfr_get_exp(x.get())} * log10_of_two >> 64);
  const long power = decade / decades_per_scale * decades_per_scale;
  thread_local long power_of_scale = 0;
  thread_local Wide scale(1.0, scale_bits);
  if (std::exchange(power_of_scale, power) != power)
    mpfr_pow_si(scale.get(), Wide(10.0).get(), power, MPFR_RNDN);
  const std::string text = double_text((x / scale).to<double>(), std::chars_format::scientific);
  const std::size_t mark = text.find('e');
  const long exponent = power + std::stol(text.substr(mark + 1));
  return text.substr(0, mark) + (exponent < 0 ? "e" : "e+") + std::to_string(exponent);
}

PROBDP_COMPILED_ONCE std::string shortest_decimal(const Wide& x) {
  if (!has_digits(x)) return decimal(x, 1);
  const auto near = x.to<double>();
  if (!std::isnormal(near)) return text_beyond_doubles(x);
  // Beyond 2^53, the fixed format would spell out digits that a double does not have.
  const bool is_fixed = std::abs(near) >= least_positional && std::abs(near) <= 0x1p53;
  return is_fixed ? double_text(near, std::chars_format::fixed)
                  : with_short_exponent(double_text(near, std::chars_format::scientific));
}

PROBDP_COMPILED_ONCE long leading_power(const Wide& x) {
  const std::string text =
      mpfr_text("%.*R*e", std::numeric_limits<double>::digits10 - 1, MPFR_RNDN, x);
  return std::stol(text.substr(text.find('e') + 1));
}

PROBDP_COMPILED_ONCE std::string value_text(const Estimate& x, long digits) {
  return digits == 0 ? shortest_decimal(x.value) : decimal(x.value, digits, MPFR_RNDN, true);
}

PROBDP_COMPILED_ONCE AnswerText estimate_text(const Estimate& x, long digits) {
  const std::string value = value_text(x, digits);
  const auto bound_text = [&](const Wide& bound, mpfr_rnd_t outward) {
    Wide printed(0.0, bound.bits());
    mpfr_set_str(printed.get(), value.c_str(), 10, outward);
    const bool excludes_printed = outward == MPFR_RNDD ? printed < bound : printed > bound;
    const long count = digits == 0 ? double_digits : digits + 3;
    return excludes_printed ? value : decimal(bound, count, outward);
  };
  return {value, bound_text(x.lower, MPFR_RNDD), bound_text(x.upper, MPFR_RNDU)};
}

PROBDP_COMPILED_ONCE AnswerText answer_text(const Answer& answer, long digits, bool inexact) {
  if (const auto* estimate = std::get_if<Estimate>(&answer)) {
    return estimate_text(*estimate, digits);
  }
  if (const auto* exact = std::get_if<Rational>(&answer)) return {exact->str()};
  if (const auto* residue = std::get_if<Residue>(&answer)) return {std::to_string(residue->value)};
  const std::string infinity = infinite_sign(answer) > 0 ? "inf" : "-inf";
  return inexact ? AnswerText{infinity, infinity, infinity} : AnswerText{infinity};
}

}  // namespace probdp::detail
