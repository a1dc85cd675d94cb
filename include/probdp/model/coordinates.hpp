// States made of integers alone, seen as points of a lattice.
#pragma once

#include <array>
#include <cstdint>

#include "probdp/model/state.hpp"

namespace probdp::detail {

/// How many integers make up a T; negative if it holds anything else.
template <class T>
consteval int count_axes() {
  if constexpr (Scalar<T>) {
    return 1;
  } else if constexpr (Record<T>) {
    return []<class... Field>(std::type_identity<std::tuple<Field&...>>) {
      return ((count_axes<Field>() > 0) && ...) ? (count_axes<Field>() + ... + 0) : -1;
    }(std::type_identity<decltype(fields(std::declval<T&>()))>());
  } else {
    return -1;
  }
}

template <class T>
concept Lattice = count_axes<T>() > 0;

template <Lattice T>
inline constexpr auto axes = static_cast<std::size_t>(count_axes<T>());

/// References to the integers of a state, in order.
template <class T>
constexpr auto scalars(T& state) {
  if constexpr (Scalar<std::remove_const_t<T>>) {
    return std::tie(state);
  } else {
    return std::apply([](auto&... field) { return std::tuple_cat(scalars(field)...); },
                      fields(state));
  }
}

template <Lattice T>
consteval bool has_wide_axis() {
  return []<class... Axis>(std::type_identity<std::tuple<Axis&...>>) {
    return (WideScalar<std::remove_const_t<Axis>> || ...);
  }(std::type_identity<decltype(scalars(std::declval<T&>()))>());
}

/// A Coordinate holds each of its integers whole. Only such states may be told apart by their
/// coordinates, as flat arrays, tiles and windows do.
template <class T>
concept NarrowLattice = Lattice<T> && !has_wide_axis<T>();

template <Scalar T>
constexpr auto underlying(T x) {
  if constexpr (std::is_enum_v<T>) {
    return static_cast<std::underlying_type_t<T>>(x);
  } else {
    return x;
  }
}

/// One coordinate, modulo 2^64: the difference of two is right for signed and unsigned types alike.
using Coordinate = std::uint64_t;

template <Lattice T>
using Coordinates = std::array<Coordinate, axes<T>>;

template <Lattice T>
constexpr Coordinates<T> coordinates(const T& state) {
  return std::apply(
      [](const auto&... x) { return Coordinates<T>{static_cast<Coordinate>(underlying(x))...}; },
      scalars(state));
}

template <Scalar T>
constexpr void set_scalar(T& x, Coordinate to) {
  x = static_cast<T>(static_cast<decltype(underlying(x))>(to));
}

template <Lattice T>
constexpr T from_coordinates(const Coordinates<T>& all) {
  T state{};
  std::size_t axis = 0;
  std::apply([&](auto&... x) { (set_scalar(x, all[axis++]), ...); }, scalars(state));
  return state;
}

/// Whether `test` holds for each axis, given that axis's integer from `a` and from `b`.
template <class A, class B, class Test>
constexpr bool all_axes(A& a, B& b, Test test) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    return (test(std::get<I>(scalars(a)), std::get<I>(scalars(b))) && ...);
  }(std::make_index_sequence<axes<std::remove_const_t<A>>>());
}

/// For pictures; empty unless the state is made of integers.
template <class T>
std::vector<std::int64_t> position_of([[maybe_unused]] const T& state) {
  std::vector<std::int64_t> position;
  if constexpr (NarrowLattice<T>) {
    for (const Coordinate x : coordinates(state)) position.push_back(static_cast<std::int64_t>(x));
  }
  return position;
}

/// The state `distance` further on the last axis, which must exist.
template <Lattice T>
constexpr T along(T state, std::int64_t distance) {
  auto& last = std::get<axes<T> - 1>(scalars(state));
  last = static_cast<std::remove_reference_t<decltype(last)>>(
      underlying(last) + static_cast<decltype(+underlying(last))>(distance));
  return state;
}

/// On the last axis, modulo 2^64.
template <Lattice T>
constexpr std::int64_t distance_along(const T& from, const T& to) {
  return static_cast<std::int64_t>(coordinates(to).back() - coordinates(from).back());
}

/// Whether two states differ on the last axis at most.
template <Lattice T>
constexpr bool on_one_line(const T& a, const T& b) {
  std::size_t axis = 0;
  return all_axes(a, b, [&](auto x, auto y) { return ++axis == axes<T> || x == y; });
}

template <Lattice T>
constexpr T shifted(T state, const T& offset) {
  all_axes(state, offset, []<class X>(X& x, const X& by) {
    x = static_cast<X>(checked_sum<decltype(underlying(x))>(underlying(x), underlying(by)));
    return true;
  });
  return state;
}

}  // namespace probdp::detail
