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
  /// If it is a wrong decimal that is right as far as it goes: its digits after the first.
  std::optional<long> digits_before_cut = std::nullopt;
};

/// The fault that a token has whatever its value is, if any.
inline std::optional<TokenVerdict> fault_of_form(const Token& token, const Item& truth) {
  const Item& claim = token.claim;
  if (token.is_nan) return TokenVerdict{Verdict::nan};
  if (claim.kind == Item::Kind::word) return TokenVerdict{Verdict::not_a_number};
  if (infinite_sign(claim.number) != 0 && infinite_sign(truth.number) == 0)
    return TokenVerdict{Verdict::inf};
  if (claim.kind == Item::Kind::fraction && truth.kind == Item::Kind::decimal) {
    return TokenVerdict{Verdict::wrong_answer,
                        {.remark = "a decimal is expected; to judge fractions, let answer() solve "
                                   "in Rational"}};
  }
  return std::nullopt;
}

inline std::optional<long> digits_before_cut(const Token& token, const Comparison& comparison) {
  const auto* value = std::get_if<Rational>(&token.claim.number);
  if (!comparison.is_approximate || value == nullptr) return std::nullopt;
  if (comparison.error->absolute >= std::pow(10.0, token.place)) return std::nullopt;
  if (*value == 0) return 0;
  return Digits::of(as_estimate(*value).value, 1, MPFR_RNDZ).power - token.place;
}

/// For a decimal that was held to a fraction exactly, which the setter may not have meant.
inline std::string remark_on_kind(const Item& claim, const Item& truth, const Comparison& found) {
  const bool is_exact = truth.kind == Item::Kind::fraction && !found.is_approximate;
  if (claim.kind != Item::Kind::decimal || !is_exact) return {};
  return "the answer is a fraction, which must be met exactly; to allow decimals, give --tolerance";
}

inline TokenVerdict judge_token(std::string_view text, Truth& truth, std::size_t place,
                                const Leniency& leniency) {
  if (truth[place].kind == Item::Kind::word)
    return {text == truth[place].word ? Verdict::passed : Verdict::wrong_answer};
  const Token token = read_token(text);
  if (std::optional<TokenVerdict> fault = fault_of_form(token, truth[place])) return *fault;
  Comparison comparison = truth.judge(token.claim, place, leniency);
  if (comparison.accepted && token.is_in_lowest_terms) return {Verdict::passed, comparison};
  if (comparison.accepted)
    return {Verdict::wrong_answer, {.remark = "it has the right value, but not in lowest terms"}};
  if (comparison.remark.empty())
    comparison.remark = remark_on_kind(token.claim, truth[place], comparison);
  return {Verdict::wrong_answer, comparison, digits_before_cut(token, comparison)};
}

}  // namespace probdp::detail::judge
