#pragma once

#include <array>
#include <compare>
#include <concepts>
#include <cstddef>
#include <ostream>
#include <tuple>

#include "probdp/number/error.hpp"

namespace probdp {
namespace detail {

[[noreturn]] void coordinate_overflow();

/// a + b as a `To`, or an error.
template <class To>
constexpr To checked_sum(Whole auto a, Whole auto b) {
  To sum{};
  if (__builtin_add_overflow(+a, +b, &sum)) coordinate_overflow();
  return sum;
}

}  // namespace detail

/// N `int` coordinates: `Point<2>{row, col}`. Arithmetic throws `Error` on overflow.
template <std::size_t N>
  requires(N > 0)
class Point {
 public:
  constexpr Point() = default;
  template <std::integral... Coordinates>
    requires(sizeof...(Coordinates) == N)
  constexpr Point(Coordinates... each) : values_{detail::checked_sum<int>(each, 0)...} {}

  constexpr int& operator[](std::size_t axis) { return values_[axis]; }
  constexpr const int& operator[](std::size_t axis) const { return values_[axis]; }

  template <std::size_t Axis>
  constexpr int& get() {
    return std::get<Axis>(values_);
  }
  template <std::size_t Axis>
  constexpr const int& get() const {
    return std::get<Axis>(values_);
  }

  constexpr Point& operator+=(const Point& other) { return *this = *this + other; }
  constexpr Point& operator-=(const Point& other) { return *this = *this - other; }
  friend constexpr Point operator+(const Point& a, const Point& b) {
    return generate([&](std::size_t i) { return detail::checked_sum<int>(a[i], b[i]); });
  }
  friend constexpr Point operator-(const Point& a, const Point& b) {
    return generate([&](std::size_t i) { return static_cast<long long>(a[i]) - b[i]; });
  }
  friend constexpr bool operator==(const Point& a, const Point& b) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return ((a[I] == b[I]) && ...);
    }(std::make_index_sequence<N>());
  }
  friend constexpr auto operator<=>(const Point&, const Point&) = default;

  friend std::ostream& operator<<(std::ostream& out, const Point& point) {
    for (std::size_t i = 0; i < N; ++i) out << (i == 0 ? "(" : ", ") << point[i];
    return out << ')';
  }

 private:
  static constexpr Point generate(auto coordinate) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return Point(coordinate(I)...);
    }(std::make_index_sequence<N>());
  }

  std::array<int, N> values_{};
};

}  // namespace probdp

template <std::size_t N>
struct std::tuple_size<probdp::Point<N>> : std::integral_constant<std::size_t, N> {};

template <std::size_t Axis, std::size_t N>
struct std::tuple_element<Axis, probdp::Point<N>> {
  using type = int;
};
