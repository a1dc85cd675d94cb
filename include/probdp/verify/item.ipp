#pragma once

#include "probdp/number/build.hpp"
#include "probdp/verify/item.hpp"
#include "probdp/verify/reference.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE Item bare_item(const Wide& x) {
  if (mpfr_inf_p(x.get()) != 0) return {.number = Infinity{x.sign()}};
  return {.number = Estimate{x, x, x}, .is_bare = true};
}

PROBDP_COMPILED_ONCE Item fraction_item(const Rational& x) { return {Item::Kind::fraction, x}; }

PROBDP_COMPILED_ONCE Item whole_item(const Rational& x) { return {Item::Kind::whole, x}; }

PROBDP_COMPILED_ONCE Item residue_item(std::uint64_t residue, std::uint64_t prime) {
  return {Item::Kind::residue, Residue{residue}, prime};
}

PROBDP_COMPILED_ONCE Item solved_item(const Solution& solution, Arithmetic::Kind kind,
                                      std::uint64_t prime) {
  require_value(solution.has_value);
  if (kind == Arithmetic::Kind::modular) return {Item::Kind::residue, solution.value, prime};
  if (kind == Arithmetic::Kind::exact) return {Item::Kind::fraction, solution.value};
  require_ieee_arithmetic();
  return {Item::Kind::decimal, solution.value};
}

PROBDP_COMPILED_ONCE std::string_view take_word(std::string_view& text) {
  constexpr std::string_view white_space = " \t\n\r\v\f";
  text.remove_prefix(std::min(text.find_first_not_of(white_space), text.size()));
  const std::string_view word = text.substr(0, text.find_first_of(white_space));
  text.remove_prefix(word.size());
  return word;
}

PROBDP_COMPILED_ONCE void add_words(Items& items, std::string_view text) {
  for (std::string_view word = take_word(text); !word.empty(); word = take_word(text))
    items.push_back({.kind = Item::Kind::word, .word = std::string(word)});
}

/// Bounds that prove next to nothing are shown as they are.
inline std::string proven_text(const Estimate& x, long most_digits) {
  constexpr long fewest_digits = 3;
  if (x.lower == x.upper) return decimal(x.value, most_digits);
  const Wide sharpness = x.least_size() / x.width();
  const long proven = has_digits(sharpness) ? leading_power(sharpness) : 0;
  if (proven >= fewest_digits) return decimal(x.value, std::min(proven, most_digits));
  return '[' + decimal(x.lower, fewest_digits, MPFR_RNDD) + ", " +
         decimal(x.upper, fewest_digits, MPFR_RNDU) + ']';
}

PROBDP_COMPILED_ONCE std::string item_text(const Item& item, long most_digits) {
  if (item.kind == Item::Kind::word) return item.word;
  if (item.kind != Item::Kind::decimal) return answer_text(item.number, 0, false).value;
  const Estimate estimate = as_estimate(item.number);
  if (!item.is_bare) return proven_text(estimate, most_digits);
  return estimate.value.bits() > Wide::least_bits ? decimal(estimate.value, most_digits)
                                                  : shortest_decimal(estimate.value);
}

}  // namespace probdp::detail
