// The one scanner for numbers written as text: 0.1, 1/3, 5e-8 and 12.5%.
#pragma once

#include <cstdint>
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
};

[[noreturn]] inline void reject_numeral(std::string_view text, std::string_view why) {
  const std::string shown(text.substr(0, 40));
  throw Error("'" + shown + (text.size() > shown.size() ? "...' " : "' ") + std::string(why));
}

class NumeralScanner {
 public:
  constexpr explicit NumeralScanner(std::string_view text) : text_(text), rest_(text) {}

  constexpr Numeral scan() {
    if (text_.size() > max_numeral_length) reject_numeral(text_, "has over a million characters");
    Numeral numeral;
    skip_spaces();
    numeral.negative = sign();
    numeral.top = decimal();
    skip_spaces();
    if (take('/')) {
      skip_spaces();
      numeral.bottom = decimal();
      if (numeral.bottom.whole.empty() && numeral.bottom.fraction.empty()) {
        reject_numeral(text_, "divides by zero; give a denominator above 0");
      }
    } else if (take('%')) {
      numeral.top.exponent -= 2;
    }
    skip_spaces();
    if (!rest_.empty()) malformed();
    return numeral;
  }

 private:
  [[noreturn]] void malformed() const {
    reject_numeral(text_, "is not a number; write it like 0.1, 1/3, 5e-8 or 12.5%");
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
    if (found.empty()) malformed();
    std::int64_t value = 0;
    for (const char digit : found) {
      value = value * 10 + (digit - '0');
      if (value > max_numeral_exponent) reject_numeral(text_, "has an exponent beyond 100000");
    }
    return negative ? -value : value;
  }

  /// Trailing zeros move into the exponent, so zero has no digits at all.
  constexpr Decimal decimal() {
    Decimal result;
    result.whole = digits();
    if (take('.')) result.fraction = digits();
    if (result.whole.empty() && result.fraction.empty()) malformed();
    while (result.fraction.ends_with('0')) result.fraction.remove_suffix(1);
    result.exponent = exponent() - static_cast<std::int64_t>(result.fraction.size());
    while (result.fraction.empty() && result.whole.ends_with('0')) {
      result.whole.remove_suffix(1);
      ++result.exponent;
    }
    return result;
  }

  std::string_view text_;
  std::string_view rest_;
};

}  // namespace probdp::detail
