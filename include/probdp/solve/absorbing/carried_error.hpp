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
  CarriedError(const System<Doubles>& system, double widest, Vector<Doubles>& rest);

  /// For a value of at most this size.
  double at(double size) const { return (share_ * size + beyond_) * Doubles::grow; }

 private:
  static double least_exit(const System<Doubles>& system, Local row);

  /// A radius that is no small share of its gain, as near underflow, is put down to the exit.
  bool find_share(const System<Doubles>& system);

  double share_ = 0;
  double beyond_ = 0;
};

}  // namespace probdp::detail
