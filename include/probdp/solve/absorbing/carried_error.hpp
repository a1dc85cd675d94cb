#pragma once

#include "probdp/solve/absorbing/system.hpp"

namespace probdp::detail {

/// The radii of the gains, taken out of a system. Left in, the room that value iteration leaves
/// would multiply them from each component to the next. A value is monotone in the gains. So it
/// moves by no more than the values beyond the exits do; and if all gains have one sign, by no
/// greater share than they do.
class CarriedError {
 public:
  using Doubles = Balls<double>;

  /// `widest` is the greatest radius beyond the exits. `rest` gets the gains with what is left.
  CarriedError(const System<Doubles>& system, double widest, Vector<Doubles>& rest) {
    rest = system.gains;
    if (find_share(system)) {
      for (Ball<double>& gain : rest) gain.rad = 0;
      return;
    }
    share_ = 0;
    beyond_ = widest;
    for (const Local row : system.all_rows()) {
      rest[row].rad =
          std::max(0.0, rest[row].rad * Doubles::grow - widest * least_exit(system, row));
    }
  }

  /// For a value of at most this size.
  double at(double size) const { return (share_ * size + beyond_) * Doubles::grow; }

 private:
  static double least_exit(const System<Doubles>& system, Local row) {
    return system.exits[row] * (1 - (system.roundings + Roundings(4)).error(Doubles()));
  }

  /// A radius that is no small share of its gain, as near underflow, is put down to the exit.
  bool find_share(const System<Doubles>& system) {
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

  double share_ = 0;
  double beyond_ = 0;
};

}  // namespace probdp::detail
