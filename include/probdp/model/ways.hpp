// Chances as whole numbers of ways out of one total, which is how tables of outcomes are made.
#pragma once

#include <map>
#include <string>

#include "probdp/model/outcomes.hpp"

namespace probdp::detail {

/// `ways / total` in the form that an engine reads most quickly. `floating` marks a chance that
/// follows from a floating-point input.
inline Chance chance_of(const Integer& ways, const Integer& total, bool floating = false) {
  const auto fits = [](const Integer& x) { return x <= std::numeric_limits<std::int64_t>::max(); };
  if (!floating && fits(total) && fits(ways))
    return Ratio{ways.convert_to<std::int64_t>(), total.convert_to<std::int64_t>()};
  return {Rational(ways, total), floating};
}

/// `ways[i] / total` is the chance of `first + i`.
inline Outcomes count_outcomes(int first, const std::vector<Integer>& ways, const Integer& total,
                               bool floating = false) {
  std::vector<Outcomes::Outcome> all;
  for (std::size_t i = 0; i < ways.size(); ++i) {
    if (ways[i] != 0)
      all.push_back({first + static_cast<int>(i), chance_of(ways[i], total, floating)});
  }
  return Outcomes(std::move(all));
}

inline void require_outcomes(bool valid, std::string_view call, std::string_view rule) {
  if (!valid) throw Error(std::string(call).append(": ").append(rule));
}

/// Refuses a table of over 128 MB.
inline void limit_outcomes(const std::string& call, double count, double bits_each) {
  if (count * (bits_each + 512) <= 1e9) return;
  throw LimitError(
      call + " has too many outcomes or digits to tabulate; make each trial a step of the model");
}

}  // namespace probdp::detail
