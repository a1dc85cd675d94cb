// Counting roundings, for code that works on plain numbers and bounds their error afterwards.
#pragma once

#include <compare>

namespace probdp::detail {

/// How many roundings a term has passed through, at most. A sum of such terms is off by no more
/// than `error(field)` times the sum of their sizes, underflow aside.
class Roundings {
 public:
  constexpr Roundings() = default;
  template <class Count>
    requires requires(Count count) { count + 1.0; }
  constexpr explicit Roundings(Count count) : count_(static_cast<double>(count)) {}

  friend constexpr Roundings operator+(Roundings a, Roundings b) {
    return Roundings(a.count_ + b.count_);
  }
  friend constexpr Roundings operator*(double times, Roundings each) {
    return Roundings(times * each.count_);
  }
  constexpr Roundings& operator+=(Roundings other) { return *this = *this + other; }
  friend constexpr auto operator<=>(Roundings, Roundings) = default;

  /// As a row keeps it, and no less.
  constexpr float compact() const { return static_cast<float>(count_ * (1 + 0x1p-20)); }

  /// Whether `error` holds. So few roundings of a double compound by less than the margin.
  constexpr bool are_few() const { return count_ < 0x1p40; }

  constexpr auto error(const auto& field) const { return field.in_roundings(margin) * count_; }

 private:
  static constexpr double margin = 1 + 0x1p-10;

  double count_ = 0;
};

}  // namespace probdp::detail
