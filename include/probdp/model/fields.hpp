// Which kinds of State can be taken apart, and how.
#pragma once

#include <array>
#include <bit>
#include <boost/pfr/core.hpp>
#include <boost/preprocessor/repetition/enum_params.hpp>
#include <boost/preprocessor/repetition/repeat_from_to.hpp>
#include <cstdint>
#include <functional>
#include <ranges>
#include <tuple>
#include <type_traits>

#include "probdp/model/point.hpp"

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

template <std::size_t>
struct AnyField {
  template <class T>
  operator T() const;
};

template <class T>
concept StdHashed = requires(const T& x) { std::hash<T>{}(x); };

struct AnyUnhashedUnion {
  template <class T>
    requires std::is_union_v<T> && (!StdHashed<T>)
  operator T() const;
};

/// Only a field that can be made from anything at all can be made from this.
struct Unrelated {};

/// Braces also reach a union inside a field, which matters only if T is to be hashed whole.
template <class T, std::size_t... Before>
consteval bool has_union_after(std::index_sequence<Before...> /*fields*/) {
  const bool is_reached = requires { T{AnyField<Before>()..., AnyUnhashedUnion()}; } &&
                          !requires { T{AnyField<Before>()..., Unrelated()}; };
  return is_reached &&
         (StdHashed<T> || std::is_constructible_v<T, AnyField<Before>..., AnyUnhashedUnion>);
}

template <class T, std::size_t... Place>
consteval bool has_union_among(std::index_sequence<Place...> /*places*/) {
  return (has_union_after<T>(std::make_index_sequence<Place>()) || ...);
}

/// A union with no name cannot be taken apart. It is looked for among the first fields.
template <class T>
concept HoldsUnion = has_union_among<T>(std::make_index_sequence<16>());

template <class T>
concept PlainStruct =
    std::is_aggregate_v<T> && std::is_class_v<T> && !TupleLike<T> && !HasBase<T> && !HoldsUnion<T>;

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

/// Unlike braces, parentheses never spread values over the elements of an array.
template <class T, std::size_t... I>
consteval bool spreads_over_array(std::index_sequence<I...> /*fields*/) {
  const bool takes_braces = requires { T{AnyField<I>()...}; };
  return (takes_braces || StdHashed<T>) && !std::is_constructible_v<T, AnyField<I>...>;
}

/// Beside padding or floating point, a C array cannot be read even as a row of integers.
template <class T>
concept HoldsUnreadableArray =
    CountsFieldsWrongly<T> &&
    spreads_over_array<T>(std::make_index_sequence<boost::pfr::tuple_size_v<T>>());

/// What can be taken apart. Any other class is known only by its == and its std::hash.
template <class T>
concept Record = TupleLike<T> ||
                 (PlainStruct<T> && !HoldsCArray<T> && !HoldsUnreadableArray<T> && BindsFields<T>);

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

}  // namespace probdp::detail
