// From numbers to places on a picture, and the round numbers that mark them.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "probdp/io/decimal.hpp"
#include "probdp/io/text.hpp"

namespace probdp::detail {

/// To three digits, but a whole number of up to six stays whole.
inline std::string short_number(double x) {
  return decimal(x, std::abs(x) < 1e6 && x == std::floor(x) ? 6 : 3);
}

/// A tick has few digits, but for what rounding added far down.
inline std::string tick_text(double x) { return decimal(x, 12); }

/// The least of 1, 2, 5, 10, 20 and so on that is at least `x`.
inline double round_step(double x) {
  const double power = std::pow(10, std::floor(std::log10(x)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= x) return factor * power;
  }
  return 10 * power;
}

/// The same from 1 on.
inline Int128 whole_step(double x) {
  return static_cast<Int128>(std::round(round_step(std::max(x, 1.0))));
}

struct Scale {
  double low = 0;
  double high = 0;
  bool logarithmic = false;

  /// From 0 at `low` to 1 at `high`. Halves keep the widest range from overflowing.
  double share(double x) const {
    x = std::clamp(x, low, high);
    if (!(high > low)) return 0;
    return logarithmic ? std::log(x / low) / std::log(high / low)
                       : (x / 2 - low / 2) / (high / 2 - low / 2);
  }

  double value_at(double part) const {
    return logarithmic ? low * std::pow(high / low, part) : low * (1 - part) + high * part;
  }

  /// That cuts it into at most so many parts, and is not lost in the digits of its ends.
  double step(double parts) const {
    constexpr double finest_share = 1e-10;
    constexpr double least = 1e-300;
    const double size = std::max(std::abs(low), std::abs(high));
    return round_step(std::max({high / parts - low / parts, size * finest_share, least}));
  }

  /// The round numbers on it, lowest first.
  std::vector<double> ticks(double parts, double least_step = 0) const {
    if (!logarithmic) return multiples(std::max(step(parts), least_step));
    const Scale powers{std::log10(low), std::log10(high)};
    std::vector<double> all = powers.multiples(std::max(powers.step(parts), 1.0));
    for (double& power : all) power = std::pow(10, power);
    return all;
  }

  /// Out to the next round numbers. A scale with no length gets one.
  Scale rounded_out(double parts) const {
    if (!(high > low))
      return low == 0 ? Scale{0, 1} : Scale{std::min(low, 0.0), std::max(low, 0.0)};
    const double unit = step(parts);
    const Scale wider{std::floor(low / unit + slack) * unit, std::ceil(high / unit - slack) * unit};
    return std::isfinite(wider.low) && std::isfinite(wider.high) ? wider : *this;
  }

 private:
  /// Of a step, by which an end may miss a round number through rounding.
  static constexpr double slack = 1e-6;

  std::vector<double> multiples(double unit) const {
    std::vector<double> all;
    const auto last = static_cast<std::int64_t>(std::floor(high / unit + slack));
    for (auto i = static_cast<std::int64_t>(std::ceil(low / unit - slack)); i <= last; ++i)
      all.push_back(static_cast<double>(i) * unit);
    return all;
  }
};

/// Cells of `span` whole numbers each. A cell begins at a multiple of that.
struct Bins {
  Int128 first = 0;
  Int128 span = 1;
  std::size_t count = 1;

  /// At most `most` of them, which is 2 or more.
  static Bins between(std::int64_t low, std::int64_t high, std::size_t most) {
    Bins bins;
    for (;; bins.span = whole_step(1.5 * static_cast<double>(bins.span))) {
      bins.first = low - (low % bins.span + bins.span) % bins.span;
      if ((high - bins.first) / bins.span < static_cast<Int128>(most)) break;
    }
    bins.count = bins.place(high) + 1;
    return bins;
  }

  std::size_t place(std::int64_t x) const { return static_cast<std::size_t>((x - first) / span); }
  Int128 start(std::size_t at) const { return first + static_cast<Int128>(at) * span; }

  std::string label(std::size_t at) const {
    const Int128 least = std::numeric_limits<std::int64_t>::min();
    return std::to_string(static_cast<std::int64_t>(std::max(start(at), least)));
  }

  /// Whether a cell gets a label, if labels must be so many cells apart.
  bool is_ticked(std::size_t at, double apart) const {
    Int128 step = whole_step(apart * static_cast<double>(span));
    while (step % span != 0) step = whole_step(1.5 * static_cast<double>(step));
    return start(at) % step == 0 || count == 1;
  }
};

}  // namespace probdp::detail
