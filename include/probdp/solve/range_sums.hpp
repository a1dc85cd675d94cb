// The sum over any range of solved states in O(1), from prefix sums along its line.
#pragma once

#include "probdp/number/balls.hpp"
#include "probdp/source/chance_sum.hpp"
#include "probdp/source/sum_nodes.hpp"
#include "probdp/source/tuning.hpp"

namespace probdp::detail {

/// In an exact field, subtraction costs nothing.
template <Field F>
struct PrefixSum {
  using Value = typename F::Value;
  Value sum{};

  void add(const F& field, const Value& x) { field.add(sum, x); }
  Value since(const F& field, const PrefixSum& shorter) const {
    return difference(field, sum, shorter.sum);
  }
  Value with(const F& field, PrefixSum other) const {
    other.add(field, sum);
    return other.sum;
  }
  static bool drowns(const Value& /*part*/, std::uint64_t /*width*/) { return false; }
};

/// In doubles it is kept to twice their precision. Its radius grows by no less than each term's,
/// so the difference of two radii covers the terms between.
template <>
struct PrefixSum<Balls<double>> {
  using Doubles = Balls<double>;
  double high = 0;
  double low = 0;
  double rad = 0;

  void add(const Doubles& /*field*/, Ball<double> x) {
    if (Doubles::is_zero(x)) return;
    low += add_exactly(high, x.mid);
    rad = (rad + (x.rad + Doubles::unit * std::abs(low))) * Doubles::grow;
  }

  Ball<double> with(const Doubles& field, const PrefixSum& other) const {
    return since(field, {-other.high, -other.low, -other.rad});
  }

  Ball<double> since(const Doubles& /*field*/, const PrefixSum& shorter) const {
    const double highs = high - shorter.high;
    const double lows = low - shorter.low;
    if (rad == 0 && shorter.rad == 0) [[unlikely]] {  // so that a range of ones stays exact
      if (double sum = high; add_exactly(sum, -shorter.high) == 0) return {sum, 0};
    }
    const double made = Roundings(2).error(Doubles()) * (std::abs(highs) + std::abs(lows));
    return {highs + lows, (rad - shorter.rad + made) * Doubles::grow};
  }

  /// Whether the rounding of this radius, once for each term, shows in that of a `part` after it.
  bool drowns(Ball<double> part, std::uint64_t width) const {
    constexpr double noticed = 0x1p-42;
    return rad * noticed * static_cast<double>(static_cast<std::int64_t>(width)) > part.rad &&
           part.rad != 0;
  }
};

template <Field F>
class RangeSums {
 public:
  using Value = typename F::Value;

  explicit RangeSums(const F& field) : field_(field) {}

  /// `find(position, x)` gives the value of a state on the run's line, which must never change, or
  /// returns false. Then this does too.
  bool sum(const Run& run, Value& total, auto find) {
    for (;;) {
      Stretch& stretch = stretch_for(run);
      const auto first = static_cast<std::int64_t>(run.first - stretch.origin);
      const std::int64_t end = first + static_cast<std::int64_t>(run.width);
      const auto above = [&](Coordinate i, Value& x) { return find(stretch.origin + i, x); };
      const auto below = [&](Coordinate i, Value& x) { return find(stretch.origin - 1 - i, x); };
      if (!extend(stretch.above, end, above) || !extend(stretch.below, -first, below)) return false;
      if (subtract(stretch, first, end, total)) break;
      stretch.begin_at(run);
    }
    field_.settle(total);
    return true;
  }

  /// For when the values have changed.
  void clear() { used_ = 0; }

  std::size_t bytes() const {
    std::size_t total = 0;
    for (const Stretch& each : stretches_)
      total += (each.above.size() + each.below.size()) * sizeof(PrefixSum<F>);
    return total;
  }

 private:
  using Prefixes = Stack<PrefixSum<F>>;

  /// Neighbouring states, summed outward both ways from an origin.
  struct Stretch {
    Node line = 0;
    Coordinate origin = 0;
    Prefixes above;  // the i-th is the sum of the i states from the origin on
    Prefixes below;  // and here of the i states before it
    std::uint64_t widest = 0;

    [[gnu::noinline, gnu::cold]] void begin_at(Run run) {
      line = run.line;
      origin = run.first;
      widest = run.width;
      above.assign(1, {});
      below.assign(1, {});
    }
    bool touches(const Run& run) const {
      const auto first = static_cast<std::int64_t>(run.first - origin);
      return run.line == line && first < std::ssize(above) &&
             first > -std::ssize(below) - static_cast<std::int64_t>(run.width);
    }
  };

  /// One for each range of a state, with room to spare.
  static constexpr std::size_t most_stretches = 32;
  /// A stretch is begun afresh at so many times its widest range. That bounds its memory, and adds
  /// little to the work.
  static constexpr std::uint64_t longest_in_widths = 8;
  static constexpr std::uint64_t short_stretch = 4096;

  static std::size_t index(std::int64_t i) { return static_cast<std::size_t>(i); }

  /// The sum between two places of a stretch. False if what lies before them drowns it.
  bool subtract(const Stretch& stretch, std::int64_t first, std::int64_t end, Value& total) const {
    if (first < 0 && end > 0) {
      total = stretch.below[index(-first)].with(field_, stretch.above[index(end)]);
      return true;
    }
    const Prefixes& side = first >= 0 ? stretch.above : stretch.below;
    const auto [near, far] = first >= 0 ? std::pair(first, end) : std::pair(-end, -first);
    total = side[index(far)].since(field_, side[index(near)]);
    return !side[index(near)].drowns(total, index(end - first));
  }

  Stretch& stretch_for(const Run& run) {
    if (last_ >= used_ || !stretches_[last_].touches(run)) [[unlikely]] {
      find_stretch(run);
    }
    Stretch& stretch = stretches_[last_];
    stretch.widest = std::max(stretch.widest, run.width);
    if (stretch.above.size() + stretch.below.size() >
        longest_in_widths * stretch.widest + short_stretch)
      stretch.begin_at(run);
    return stretch;
  }

  [[gnu::noinline, gnu::cold]] void find_stretch(Run run) {
    for (last_ = 0; last_ < used_; ++last_) {
      if (stretches_[last_].touches(run)) return;
    }
    last_ = used_ < most_stretches ? used_++ : replaced_++ % most_stretches;
    note_method(Method::prefix_sums);
    if (last_ == stretches_.size()) stretches_.emplace_back();
    stretches_[last_].begin_at(run);
  }

  bool extend(Prefixes& prefixes, std::int64_t count, auto find) const {
    for (Value x{}; std::ssize(prefixes) <= count;) {
      if (!find(prefixes.size() - 1, x)) return false;
      PrefixSum<F> longer = prefixes.back();
      longer.add(field_, x);
      prefixes.push_back(longer);
    }
    return true;
  }

  const F& field_;
  std::vector<Stretch> stretches_;
  std::size_t used_ = 0;
  std::size_t last_ = 0;
  std::size_t replaced_ = 0;
};

}  // namespace probdp::detail
