// Judges one word of a program's output.
#pragma once

#include "probdp/judge/outcome.hpp"
#include "probdp/verify/truth.hpp"

namespace probdp::detail::judge {

/// A word of output, and the claim that it makes.
struct Token {
  Item claim;
  /// The power of ten of its last digit.
  std::int64_t place = 0;
  bool is_nan = false;
  bool is_in_lowest_terms = true;
};

/// Knows the spellings of C, Python, Java, Rust and Go. What is no number stays a word.
inline Token read_token(std::string_view text) {
  const bool has_sign = text.starts_with('-') || text.starts_with('+');
  const std::string name = lower_case(text.substr(has_sign ? 1 : 0, 10));
  if (name == "inf" || name == "infinity")
    return {{.number = Infinity{text.starts_with('-') ? -1 : 1}}};

  const std::optional<Numeral> numeral = NumeralScanner(text).try_scan();
  const bool is_whole = text.find_first_of(".eE") == std::string_view::npos;
  if (!numeral || numeral->percent || (numeral->fraction && !is_whole)) {
    return {.claim = {.kind = Item::Kind::word, .word = std::string(text)},
            .is_nan = name == "nan" || name.starts_with("nan(")};
  }
  const Rational value = to_rational(*numeral);
  if (numeral->fraction) {
    return {.claim = fraction_item(value),
            .is_in_lowest_terms = to_rational(numeral->bottom) == denominator(value)};
  }
  return {{is_whole ? Item::Kind::whole : Item::Kind::decimal, value}, numeral->place};
}

struct TokenVerdict {
  Verdict verdict = Verdict::passed;
  Comparison comparison = {};
  /// Only a wrong decimal fits any explanation.
  Clues clues = {{.fits = false}, {.fits = false}};
};

inline TokenVerdict wrong_token(std::string remark) {
  return {Verdict::wrong_answer, {.remark = std::move(remark)}};
}

/// The fault that a token has whatever its value is, if any.
inline std::optional<TokenVerdict> fault_of_form(const Token& token, const Item& truth,
                                                 const Leniency& leniency) {
  using enum Item::Kind;
  const Item& claim = token.claim;
  if (token.is_nan) return TokenVerdict{Verdict::nan};
  if (claim.kind == word) return TokenVerdict{Verdict::not_a_number};
  const bool claims_infinity = infinite_sign(claim.number) != 0;
  if (infinite_sign(truth.number) != 0) {
    if (claims_infinity) return std::nullopt;
    return wrong_token(
        "if the statement marks an infinite answer so, let answer() return that mark");
  }
  const auto* bounds = std::get_if<Estimate>(&truth.number);
  const bool may_be_infinite = bounds != nullptr && !bounds->width().finite();
  if (claims_infinity && !may_be_infinite) return TokenVerdict{Verdict::inf};
  if (claim.kind == fraction && (truth.kind == decimal || truth.kind == whole))
    return wrong_token("no fraction is expected; for one, let answer() solve in Rational");
  const bool is_exact = truth.kind == fraction || truth.kind == whole;
  if (claim.kind == decimal && is_exact && !leniency.covers_fractions)
    return wrong_token("an exact number is expected; to allow decimals, give --tolerance");
  return std::nullopt;
}

/// For a wrong decimal, which is so far off.
inline Clues clues_in(const Token& token, double error) {
  const auto printed = nearest_double(token.claim.number);
  const double last_place = std::pow(10.0, token.place);
  const bool is_in_range =
      std::isnormal(last_place) && std::abs(printed) < std::numeric_limits<float>::max();
  if (!is_in_range) return TokenVerdict().clues;
  const long digits = printed == 0 ? 1 : leading_power(printed) - token.place + 1;
  const double miss = std::abs(printed - static_cast<float>(printed));
  // The first digit may be right by chance, and a number such as 0.5000 is a float in any program.
  const long beyond_float = miss == 0 ? 0 : digits - std::numeric_limits<float>::max_digits10 + 1;
  return {{error < last_place, digits - 1}, {miss < last_place, std::max(beyond_float, 0L)}};
}

inline TokenVerdict judge_token(std::string_view text, Truth& truth, std::size_t place,
                                const Leniency& leniency) {
  const bool is_too_long_to_read = text.size() > max_numeral_length;
  if (truth[place].kind == Item::Kind::word || is_too_long_to_read)
    return {text == item_text(truth[place], 1) ? Verdict::passed : Verdict::wrong_answer};
  const Token token = read_token(text);
  if (auto fault = fault_of_form(token, truth[place], leniency)) return *fault;
  const Comparison comparison = truth.judge(token.claim, place, leniency);
  if (comparison.accepted && token.is_in_lowest_terms) return {Verdict::passed, comparison};
  if (comparison.accepted) return wrong_token("it has the right value, but not in lowest terms");
  if (!comparison.is_approximate) return {Verdict::wrong_answer, comparison};
  return {Verdict::wrong_answer, comparison, clues_in(token, comparison.error->absolute)};
}

}  // namespace probdp::detail::judge
