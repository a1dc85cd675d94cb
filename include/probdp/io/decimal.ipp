#pragma once

#include "probdp/io/decimal.hpp"
#include "probdp/number/build.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE Digits Digits::of(const Wide& x, long count, mpfr_rnd_t mode) {
  const auto size = static_cast<std::size_t>(count);
  constexpr std::size_t room_for_sign = 8;  // and for what MPFR asks besides
  Digits found{x.sign() < 0, std::string(size + room_for_sign, '\0')};
  mpfr_exp_t power = 0;
  mpfr_get_str(found.digits.data(), &power, 10, size, x.get(), mode);
  found.digits.erase(0, found.negative ? 1 : 0).resize(size);
  found.power = power - 1;
  return found;
}

PROBDP_COMPILED_ONCE Digits Digits::trimmed() const {
  return {negative, digits.substr(0, digits.find_last_not_of('0') + 1), power};
}

PROBDP_COMPILED_ONCE bool Digits::is_below(const Digits& other) const {
  if (negative != other.negative) return negative;
  const auto sizes = std::tie(power, digits) <=> std::tie(other.power, other.digits);
  return negative ? std::is_gt(sizes) : std::is_lt(sizes);
}

PROBDP_COMPILED_ONCE std::string Digits::text() const {
  const auto count = static_cast<long>(digits.size());
  const auto zeros = [](long n) { return std::string(static_cast<std::size_t>(n), '0'); };
  std::string all = digits;
  if (power < -5 || power >= std::max(count, 17L)) {
    if (count > 1) all.insert(1, 1, '.');
    all.append(power < 0 ? "e" : "e+").append(std::to_string(power));
  } else if (power < 0) {
    all = std::string("0.").append(zeros(-power - 1)).append(digits);
  } else if (count <= power + 1) {
    all += zeros(power + 1 - count);
  } else {
    all.insert(static_cast<std::size_t>(power + 1), 1, '.');
  }
  return negative ? '-' + all : all;
}

PROBDP_COMPILED_ONCE std::string decimal(const Wide& x, long count, mpfr_rnd_t mode,
                                         bool keep_zeros) {
  if (mpfr_nan_p(x.get()) != 0) return "nan";
  if (x.zero()) return "0";
  if (!x.finite()) return x.sign() < 0 ? "-inf" : "inf";
  const Digits found = Digits::of(x, count, mode);
  return (keep_zeros ? found : found.trimmed()).text();
}

PROBDP_COMPILED_ONCE Digits shortest_digits(double x) {
  std::array<char, 32> text{};
  const char* end =
      std::to_chars(text.begin(), text.end(), std::abs(x), std::chars_format::scientific).ptr;
  const char* mark = std::find(text.cbegin(), end, 'e');
  Digits found{x < 0, std::string(text.cbegin(), mark)};
  std::erase(found.digits, '.');
  std::from_chars(mark + (mark[1] == '+' ? 2 : 1), end, found.power);
  return found;
}

PROBDP_COMPILED_ONCE Digits shortest_digits(const Wide& x) {
  if (const auto near = x.to<double>(); std::isnormal(near)) return shortest_digits(near);
  constexpr std::uint64_t log10_of_two = 0x4D10'4D42'7DE7'FBCC;  // times 2^64
  constexpr long step = 128;
  constexpr long bits = 128;
  const auto power =
      static_cast<long>(Int128{mpfr_get_exp(x.get())} * log10_of_two >> 64) / step * step;
  thread_local long last_power = 0;
  thread_local Wide scale(1.0, bits);
  if (std::exchange(last_power, power) != power)
    mpfr_pow_si(scale.get(), Wide(10.0).get(), power, MPFR_RNDN);
  Digits found = shortest_digits((x / scale).to<double>());
  found.power += power;
  return found;
}

PROBDP_COMPILED_ONCE std::string shortest_decimal(const Wide& x) {
  return has_digits(x) ? shortest_digits(x).text() : decimal(x, 1);
}

PROBDP_COMPILED_ONCE std::string value_text(const Estimate& x, long digits) {
  return digits == 0 ? shortest_decimal(x.value) : decimal(x.value, digits, MPFR_RNDN, true);
}

PROBDP_COMPILED_ONCE AnswerText estimate_text(const Estimate& x, long digits) {
  const long count = digits == 0 ? 17 : digits + 3;
  AnswerText text{value_text(x, digits)};
  std::optional<Digits> value;
  if (has_digits(x.value))
    value = digits == 0 ? shortest_digits(x.value) : Digits::of(x.value, digits).trimmed();
  const auto bound_text = [&](const Wide& bound, mpfr_rnd_t mode) {
    const bool is_lower = mode == MPFR_RNDD;
    if (!value || !has_digits(bound)) {
      const bool excludes_value = is_lower ? x.value < bound : x.value > bound;
      return excludes_value ? text.value : decimal(bound, count, mode);
    }
    const Digits end = Digits::of(bound, count, mode).trimmed();
    const bool excludes_value = is_lower ? value->is_below(end) : end.is_below(*value);
    return excludes_value ? text.value : end.text();
  };
  text.lower = bound_text(x.lower, MPFR_RNDD);
  text.upper = bound_text(x.upper, MPFR_RNDU);
  return text;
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
