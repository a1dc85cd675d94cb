#pragma once

#include "probdp/number/build.hpp"
#include "probdp/solve/absorbing/carried_error.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE CarriedError::CarriedError(const System<Doubles>& system, double widest,
                                                Vector<Doubles>& rest) {
  rest = system.gains;
  if (find_share(system)) {
    for (Ball<double>& gain : rest) gain.rad = 0;
    return;
  }
  share_ = 0;
  beyond_ = widest;
  for (const Local row : system.all_rows()) {
    rest[row].rad = std::max(0.0, rest[row].rad * Doubles::grow - widest * least_exit(system, row));
  }
}

inline double CarriedError::least_exit(const System<Doubles>& system, Local row) {
  return system.exits[row] * (1 - (system.roundings + Roundings(4)).error(Doubles()));
}

inline bool CarriedError::find_share(const System<Doubles>& system) {
  constexpr double small_share = 0x1p-20;
  Signs signs;
  for (const Local row : system.all_rows()) {
    const auto [mid, rad] = system.gains[row];
    signs |= signs_of(mid);
    if (rad <= share_ * std::abs(mid)) continue;
    if (rad <= small_share * std::abs(mid)) {
      share_ = rad / std::abs(mid) * Doubles::grow;
    } else if (system.facts[row].leaves && std::isfinite(rad)) {
      beyond_ = std::max(beyond_, rad / least_exit(system, row));
    } else {
      return false;
    }
  }
  return !signs.both();
}

}  // namespace probdp::detail
