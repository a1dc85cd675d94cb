// Hashing and printing for every kind of State, by taking it apart.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <ranges>
#include <sstream>
#include <string>
#include <string_view>
#include <type_traits>

#include "probdp/model/fields.hpp"
#include "probdp/number/ratio.hpp"

namespace probdp::detail {

template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;

/// The standard containers declare == even if their items have none.
template <class T>
inline constexpr bool has_equality = std::equality_comparable<T>;
template <class T>
inline constexpr bool has_equality<std::vector<T>> = has_equality<T>;
template <class T, std::size_t N>
inline constexpr bool has_equality<std::array<T, N>> = has_equality<T>;
template <class A, class B>
inline constexpr bool has_equality<std::pair<A, B>> = has_equality<A> && has_equality<B>;
template <class... T>
inline constexpr bool has_equality<std::tuple<T...>> = (has_equality<T> && ...);

/// `Outer` are the types that hold a T. It may be among them, as in a tree.
template <class T, class... Outer>
consteval bool hashable() {
  constexpr bool is_being_checked = (std::same_as<T, Outer> || ...);
  if constexpr (is_being_checked || Scalar<T> || StdHashed<T> || std::same_as<T, Ratio> ||
                HoldsCArray<T>) {
    return true;
  } else if constexpr (is_optional<T>) {
    return hashable<typename T::value_type, Outer...>();
  } else if constexpr (std::ranges::range<T>) {
    return !requires { typename T::hasher; } &&
           hashable<std::ranges::range_value_t<T>, T, Outer...>();
  } else if constexpr (Record<T>) {
    return []<class... Field>(std::type_identity<std::tuple<Field&...>>) {
      return (hashable<std::remove_const_t<Field>, T, Outer...>() && ...);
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

/// A stream into a string, which prints numbers the same way in any locale.
class TextStream {
 public:
  TextStream();
  TextStream(const TextStream&) = delete;
  TextStream& operator=(const TextStream&) = delete;
  ~TextStream();

  std::ostream& out() { return out_; }
  std::string text() const;

 private:
  std::ostringstream out_;
};

template <class T>
std::string describe(const T& state) {
  TextStream stream;
  print_state(stream.out(), state);
  return stream.text();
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
