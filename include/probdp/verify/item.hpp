// An answer of any type as a flat list of items, so that all that judges one is compiled once.
#pragma once

#include <ranges>
#include <string_view>
#include <tuple>
#include <variant>
#include <vector>

#include "probdp/engine/result.hpp"

namespace probdp::detail {

/// One number or word of an answer, whether it is the truth or someone's claim.
struct Item {
  enum class Kind : std::uint8_t { decimal, fraction, whole, residue, word };

  Kind kind = Kind::decimal;
  /// A decimal may be known exactly, as a Rational. Any kind of number may be an Infinity.
  Answer number = {};
  std::uint64_t prime = 0;
  /// A plain floating-point number, which came with no bounds on its error.
  bool is_bare = false;
  std::string word = {};
};

using Items = std::vector<Item>;

Item bare_item(const Wide& x);
Item fraction_item(const Rational& x);
Item whole_item(const Rational& x);
Item residue_item(std::uint64_t residue, std::uint64_t prime);
/// In floating point it has the solution's own bounds, which no number type has rounded.
Item solved_item(const Solution& solution, Arithmetic::Kind kind, std::uint64_t prime);
/// One item for each word of the text.
void add_words(Items& items, std::string_view text);

/// Takes the first word off `text`. It is empty if only white space was left.
std::string_view take_word(std::string_view& text);

/// An exact number in full, and a decimal to the digits that are proven, up to `most_digits`.
std::string item_text(const Item& item, long most_digits);

template <class T>
inline constexpr bool is_variant = false;
template <class... Parts>
inline constexpr bool is_variant<std::variant<Parts...>> = true;

template <class T>
concept OneItem = WithProof<T> || Number<T> || std::same_as<T, float> || std::same_as<T, Ratio> ||
                  Whole<T> || std::same_as<T, Integer>;

template <class T>
concept Text = std::convertible_to<const T&, std::string_view>;

/// Whether `items_of` takes a T.
template <class T>
inline constexpr bool has_items = OneItem<T> || Text<T>;
template <class T>
  requires(std::ranges::input_range<const T> && !Text<T>)
inline constexpr bool has_items<T> = has_items<std::ranges::range_value_t<const T>>;
template <class... Parts>
inline constexpr bool has_items<std::variant<Parts...>> = (has_items<Parts> && ...);
template <class... Parts>
inline constexpr bool has_items<std::tuple<Parts...>> = (has_items<std::decay_t<Parts>> && ...);
template <class First, class Second>
inline constexpr bool has_items<std::pair<First, Second>> = has_items<std::tuple<First, Second>>;

template <Number T>
Item result_item(const Result<T>& result) {
  return solved_item(solution_of(result), kind_of<T>(), prime_of<T>);
}

template <Number T>
Item proven_item(const Proven<T>& x) {
  if constexpr (FloatingNumber<T>) {
    require_ieee_arithmetic();
    return {Item::Kind::decimal, enclosure_of(x).answer()};
  } else if constexpr (prime_of<T> != 0) {
    return residue_item(x.value().residue(), prime_of<T>);
  } else {
    return fraction_item(x.value());
  }
}

template <OneItem T>
Item item_of(const T& x) {
  if constexpr (AnyResult<T>) {
    return result_item(x);
  } else if constexpr (AnyProven<T>) {
    return proven_item(x);
  } else if constexpr (std::same_as<T, char>) {
    return {.kind = Item::Kind::word, .word = {x}};
  } else if constexpr (std::same_as<T, float>) {
    return bare_item(static_cast<double>(x));
  } else if constexpr (FloatingNumber<T>) {
    return bare_item(to_wide(x));
  } else if constexpr (prime_of<T> != 0) {
    return residue_item(x.residue(), prime_of<T>);
  } else if constexpr (std::same_as<T, Rational> || std::same_as<T, Ratio>) {
    return fraction_item(x);
  } else {
    return whole_item(Integer(+x));
  }
}

template <class T>
  requires has_items<T>
void add_items(Items& items, const T& x) {
  if constexpr (OneItem<T>) {
    items.push_back(item_of(x));
  } else if constexpr (Text<T>) {
    add_words(items, x);
  } else if constexpr (std::ranges::input_range<const T>) {
    for (const auto& part : x) add_items<std::ranges::range_value_t<const T>>(items, part);
  } else if constexpr (is_variant<T>) {
    std::visit([&](const auto& part) { add_items(items, part); }, x);
  } else {
    std::apply([&](const auto&... parts) { (add_items(items, parts), ...); }, x);
  }
}

template <class T>
  requires has_items<T>
Items items_of(const T& x) {
  Items items;
  add_items(items, x);
  return items;
}

}  // namespace probdp::detail
