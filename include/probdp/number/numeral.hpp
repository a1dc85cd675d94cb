// The one scanner for numbers written as text: 0.1, 1/3, 5e-8 and 12.5%.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "probdp/number/error.hpp"

namespace probdp::detail {

inline constexpr std::int64_t max_numeral_exponent = 100'000;
inline constexpr std::size_t max_numeral_length = 1'000'000;

/// The digits of `whole` then `fraction`, read as one integer, times 10^exponent.
struct Decimal {
  std::string_view whole;
  std::string_view fraction;
  std::int64_t exponent = 0;
};

struct Numeral {
  bool negative = false;
  Decimal top;
  Decimal bottom{"1", "", 0};
  /// How it was written. `place` is the power of ten of the last digit, a sign of percent included.
  bool fraction = false;
  bool percent = false;
  std::int64_t place = 0;

  constexpr bool zero() const { return top.whole.empty() && top.fraction.empty(); }
};

class NumeralScanner {
 public:
  constexpr explicit NumeralScanner(std::string_view text) : text_(text), rest_(text) {}

  constexpr Numeral scan() {
    const Numeral numeral = read();
    if (fault_ != nullptr) reject();
    return numeral;
  }

  constexpr std::optional<Numeral> try_scan() {
    const Numeral numeral = read();
    return fault_ == nullptr ? std::optional(numeral) : std::nullopt;
  }

  /// Why text that is no numeral is not one.
  std::string fault();

 private:
  static constexpr const char* not_a_number =
      "is not a number; write it like 0.1, 1/3, 5e-8 or 12.5%";

  [[noreturn]] void reject() const;

  constexpr void fail(const char* why = not_a_number) {
    if (fault_ == nullptr) fault_ = why;
    rest_ = {};
  }

  constexpr Numeral read() {
    if (text_.size() > max_numeral_length) fail("has over a million characters");
    Numeral numeral;
    skip_spaces();
    numeral.negative = sign();
    numeral.top = decimal();
    numeral.place = place_;
    skip_spaces();
    if (take('/')) {
      skip_spaces();
      numeral.fraction = true;
      numeral.bottom = decimal();
      if (numeral.bottom.whole.empty() && numeral.bottom.fraction.empty()) {
        fail("divides by zero; give a denominator above 0");
      }
    } else if (take('%')) {
      numeral.percent = true;
      numeral.top.exponent -= 2;
      numeral.place -= 2;
    }
    skip_spaces();
    if (!rest_.empty()) fail();
    return numeral;
  }

  constexpr bool take(char wanted) {
    if (!rest_.starts_with(wanted)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  constexpr void skip_spaces() {
    while (take(' ') || take('\t')) {
    }
  }

  constexpr bool sign() { return !take('+') && take('-'); }

  constexpr std::string_view digits() {
    std::size_t count = 0;
    while (count < rest_.size() && rest_[count] >= '0' && rest_[count] <= '9') ++count;
    const std::string_view found = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return found;
  }

  constexpr std::int64_t exponent() {
    if (!take('e') && !take('E')) return 0;
    const bool negative = sign();
    const std::string_view found = digits();
    if (found.empty()) fail();
    std::int64_t value = 0;
    for (const char digit : found) {
      value = value * 10 + (digit - '0');
      if (value <= max_numeral_exponent) continue;
      fail("has an exponent beyond 100000");
      return 0;
    }
    return negative ? -value : value;
  }

  /// Trailing zeros move into the exponent, so zero has no digits at all.
  constexpr Decimal decimal() {
    Decimal result;
    result.whole = digits();
    if (take('.')) result.fraction = digits();
    if (result.whole.empty() && result.fraction.empty()) fail();
    result.exponent = place_ = exponent() - static_cast<std::int64_t>(result.fraction.size());
    for (; result.fraction.ends_with('0'); ++result.exponent) result.fraction.remove_suffix(1);
    while (result.fraction.empty() && result.whole.ends_with('0')) {
      result.whole.remove_suffix(1);
      ++result.exponent;
    }
    return result;
  }

  std::string_view text_;
  std::string_view rest_;
  std::int64_t place_ = 0;
  const char* fault_ = nullptr;
};

}  // namespace probdp::detail
