// The sum over a range of solved states that slides or grows towards the start, in O(1) a step and
// with no subtraction. The far part of the range is read from prefix sums, and the near part is a
// running sum. When the far part is used up, the prefix sums are made afresh.
#pragma once

#include <vector>

#include "probdp/number/balls.hpp"
#include "probdp/space/arrays.hpp"

namespace probdp::detail {

/// Places count away from the state that the range belongs to. `value(place)` gives a Ball.
class Window {
 public:
  /// The nearest place held.
  std::int64_t near() const { return -running_.count; }

  /// Whether the range from `first` to `last` needs no more than the places before `near()`.
  bool slides_to(std::int64_t first, std::int64_t last) const {
    const auto size = static_cast<std::int64_t>(prefixes_.size());
    return first <= near() && first > -size && last >= 0 && last < size;
  }

  /// Holds the places from 0 to `width` - 1.
  void rebuild(std::int64_t width, auto value) {
    const std::int64_t blocks = width / block + 1;
    error_ = Balls<double>::in_roundings(static_cast<double>(block + blocks + 4));
    prefixes_.resize(static_cast<std::size_t>(width));
    Sum sum;
    for (std::int64_t place = 0; DoublePair & prefix : prefixes_) {
      sum.add(term(value(place++)));
      prefix = sum.total();
    }
    running_ = {};
  }

  /// Needs `slides_to(first, last)`.
  Ball<double> sum(std::int64_t first, std::int64_t last, auto value) {
    while (near() > first) running_.add(term(value(near() - 1)));
    const DoublePair all = running_.total() + prefixes_[static_cast<std::size_t>(last)];
    return {all[0], all[1] * (1 + 4 * error_)};
  }

  std::size_t bytes() const { return prefixes_.size() * sizeof(DoublePair); }

 private:
  static constexpr std::int64_t block = 64;

  /// Of midpoints and radii side by side. Summing in blocks keeps the roundings few.
  struct Sum {
    DoublePair blocks{};
    DoublePair rest{};
    std::int64_t count = 0;

    void add(DoublePair x) {
      rest += x;
      if (++count % block == 0) blocks += std::exchange(rest, DoublePair{});
    }
    DoublePair total() const { return blocks + rest; }
  };

  /// Its radius takes in all the roundings that it will pass through.
  DoublePair term(Ball<double> x) const {
    return DoublePair{x.mid, x.rad + error_ * std::abs(x.mid)};
  }

  std::vector<DoublePair> prefixes_;
  Sum running_;
  double error_ = 0;
};

}  // namespace probdp::detail
