// Hashing and printing for every kind of State, by taking it apart.
#pragma once

#include <bit>
#include <boost/pfr/core.hpp>
#include <boost/preprocessor/repetition/enum_params.hpp>
#include <boost/preprocessor/repetition/repeat_from_to.hpp>
#include <cstdint>
#include <functional>
#include <optional>
#include <ranges>
#include <sstream>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "probdp/model/point.hpp"
#include "probdp/number/ratio.hpp"

namespace probdp::detail {

template <class T>
concept Scalar = Whole<T> || std::is_enum_v<T>;

template <class T>
concept WideScalar = Scalar<T> && sizeof(T) > sizeof(std::uint64_t);

template <class T>
concept TupleLike = requires { sizeof(std::tuple_size<T>); };

template <class Derived>
struct AnyBase {
  template <class Base>
    requires std::is_base_of_v<Base, Derived> && (!std::same_as<Base, Derived>)
  operator Base() const;
};

/// The first thing in the braces of an aggregate is its base, if it has one. Only a base can be
/// made from an AnyBase and not from an unrelated class.
template <class T>
concept HasBase = requires { T{AnyBase<T>()}; } && !requires { T{AnyBase<void>()}; };

template <class T>
concept PlainStruct = std::is_aggregate_v<T> && std::is_class_v<T> && !TupleLike<T> && !HasBase<T>;

template <std::size_t>
struct AnyField {
  template <class T>
  operator T() const;
};

template <class T, std::size_t... I>
consteval bool takes_braced_fields(std::index_sequence<I...> /*fields*/) {
  return requires { T{{AnyField<I>()}...}; };
}

/// PFR counts each element of a C array as a field, and then cannot take the struct apart.
template <class T>
concept CountsFieldsWrongly =
    !takes_braced_fields<T>(std::make_index_sequence<boost::pfr::tuple_size_v<T>>());

/// If it has no padding, such a struct can be hashed and printed as a row of integers.
template <class T>
concept HoldsCArray =
    PlainStruct<T> && std::has_unique_object_representations_v<T> && CountsFieldsWrongly<T>;

template <HoldsCArray T>
auto as_words(const T& x) {
  using Narrow = std::conditional_t<alignof(T) == 1, std::int8_t, std::int16_t>;
  using Broad = std::conditional_t<alignof(T) == 4, std::int32_t, std::int64_t>;
  using Word = std::conditional_t<(alignof(T) < 4), Narrow, Broad>;
  return std::bit_cast<std::array<Word, sizeof(T) / sizeof(Word)>>(x);
}

template <std::size_t N>
using FieldCount = std::integral_constant<std::size_t, N>;

/// Its type says whether a reference can bind to each field, as none can to a bit-field. The
/// language has no way to ask that but with a name for each, so a very long struct is trusted.
template <class T, std::size_t N>
std::true_type binds_fields(T& record, FieldCount<N> count);

#define PROBDP_BINDS_FIELDS(unused, count, also_unused)                                      \
  template <class T>                                                                         \
  auto binds_fields(T& record, FieldCount<count>) {                                          \
    [[maybe_unused]] auto& [BOOST_PP_ENUM_PARAMS(count, field)] = record;                    \
    return std::bool_constant<requires { std::tie(BOOST_PP_ENUM_PARAMS(count, field)); }>(); \
  }
BOOST_PP_REPEAT_FROM_TO(1, 65, PROBDP_BINDS_FIELDS, unused)
#undef PROBDP_BINDS_FIELDS

template <class T>
concept BindsFields =
    decltype(binds_fields(std::declval<T&>(), FieldCount<boost::pfr::tuple_size_v<T>>()))::value;

template <class T>
concept StdHashed = requires(const T& x) { std::hash<T>{}(x); };

/// Likely a C array with padding, which a hash of the user's own makes no obstacle.
template <class T>
concept HashedWhole = StdHashed<T> && std::is_trivially_copyable_v<T> && CountsFieldsWrongly<T>;

/// What can be taken apart. Any other class is known only by its == and its std::hash.
template <class T>
concept Record =
    TupleLike<T> || (PlainStruct<T> && !HoldsCArray<T> && !HashedWhole<T> && BindsFields<T>);

/// References to the fields of a tuple-like type or a plain struct.
template <class T>
  requires Record<std::remove_const_t<T>>
constexpr auto fields(T& record) {
  if constexpr (TupleLike<T>) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      if constexpr (requires { record.template get<0>(); }) {
        return std::tie(record.template get<I>()...);
      } else {
        return std::tie(std::get<I>(record)...);
      }
    }(std::make_index_sequence<std::tuple_size_v<T>>());
  } else {
    return boost::pfr::structure_tie(record);
  }
}

template <class T, class Visit>
constexpr void for_each_part(const T& whole, Visit visit) {
  if constexpr (std::ranges::range<T>) {
    for (const auto& part : whole) visit(part);
  } else {
    std::apply([&](const auto&... part) { (visit(part), ...); }, fields(whole));
  }
}

template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;

template <class T>
consteval bool hashable() {
  if constexpr (Scalar<T> || StdHashed<T> || std::same_as<T, Ratio> || HoldsCArray<T>) {
    return true;
  } else if constexpr (is_optional<T>) {
    return hashable<typename T::value_type>();
  } else if constexpr (std::ranges::range<T>) {
    return !requires { typename T::hasher; } && hashable<std::ranges::range_value_t<T>>();
  } else if constexpr (Record<T>) {
    return []<class... Field>(std::type_identity<std::tuple<Field&...>>) {
      return (hashable<std::remove_const_t<Field>>() && ...);
    }(std::type_identity<decltype(fields(std::declval<T&>()))>());
  } else {
    return false;
  }
}

constexpr std::uint64_t mix(std::uint64_t seed, std::uint64_t word) {
  const UInt128 wide = UInt128{seed ^ word ^ 0x243F6A8885A308D3U} * 0x9E3779B97F4A7C15U;
  return static_cast<std::uint64_t>(wide) ^ static_cast<std::uint64_t>(wide >> 64U);
}

template <class T>
std::uint64_t hash_state(const T& x, std::uint64_t seed = 0) {
  if constexpr (WideScalar<T>) {  // std::hash, where it has one, keeps only the low half
    const auto bits = static_cast<UInt128>(x);
    return mix(mix(seed, static_cast<std::uint64_t>(bits)),
               static_cast<std::uint64_t>(bits >> 64U));
  } else if constexpr (StdHashed<T>) {
    return mix(seed, std::hash<T>{}(x));
  } else if constexpr (std::same_as<T, Ratio>) {
    return hash_state(x.denominator(), hash_state(x.numerator(), seed));
  } else if constexpr (HoldsCArray<T>) {
    return hash_state(as_words(x), seed);
  } else if constexpr (is_optional<T>) {
    return x ? hash_state(*x, seed + 1) : mix(seed, 0);
  } else {
    for_each_part(x, [&](const auto& part) { seed = hash_state(part, seed); });
    return seed + 1;
  }
}

/// An estimate of what a state owns beyond its own size.
template <class T>
std::size_t state_heap_bytes(const T& x) {
  std::size_t bytes = 0;
  if constexpr (std::is_trivially_destructible_v<T>) {
    return 0;
  } else if constexpr (std::ranges::sized_range<T>) {
    using Part = std::ranges::range_value_t<T>;
    bytes = 16 + std::ranges::size(x) * sizeof(Part);
    for (const auto& part : x) bytes += state_heap_bytes(part);
  } else if constexpr (Record<T> && !StdHashed<T>) {
    for_each_part(x, [&](const auto& part) { bytes += state_heap_bytes(part); });
  }
  return bytes;
}

template <WideScalar T>
Integer to_integer(T x) {
  const auto bits = static_cast<UInt128>(x);
  const Integer size =
      (Integer(static_cast<std::uint64_t>(bits >> 64U)) << 64) + static_cast<std::uint64_t>(bits);
  return x < T{} ? size - (Integer(1) << 128) : size;
}

template <class T>
void print_state(std::ostream& out, const T& x) {
  if constexpr (std::same_as<T, bool>) {
    out << (x ? "true" : "false");
  } else if constexpr (std::same_as<T, char>) {
    x >= ' ' && x <= '~' ? out << '\'' << x << '\'' : out << +x;
  } else if constexpr (Whole<T> && WideScalar<T>) {
    out << to_integer(x);
  } else if constexpr (std::integral<T>) {
    out << +x;
  } else if constexpr (std::convertible_to<T, std::string_view>) {
    out << '"' << std::string_view(x) << '"';
  } else if constexpr (requires { out << x; }) {
    out << x;
  } else if constexpr (std::is_enum_v<T>) {
    print_state(out, +static_cast<std::underlying_type_t<T>>(x));
  } else if constexpr (HoldsCArray<T>) {
    print_state(out, as_words(x));
  } else if constexpr (is_optional<T>) {
    x ? print_state(out, *x) : void(out << "none");
  } else if constexpr (std::ranges::range<T> || Record<T>) {
    const char* separator = "";
    out << (Record<T> ? '(' : '[');
    for_each_part(
        x, [&](const auto& part) { print_state(out << std::exchange(separator, ", "), part); });
    out << (Record<T> ? ')' : ']');
  } else {
    out << "<unnamed: give the model a name(State)>";
  }
}

template <class T>
std::string describe(const T& state) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  print_state(out, state);
  return out.str();
}

/// The same, but a string is itself, with no quotes.
template <class T>
std::string plain_text(const T& x) {
  if constexpr (std::convertible_to<T, std::string_view>) {
    return std::string(std::string_view(x));
  } else {
    return describe(x);
  }
}

}  // namespace probdp::detail
