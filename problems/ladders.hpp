// Snakes and Ladders with one die: how many turns does it take, on average, from square 0 to 100?
#pragma once

#include <cstdint>
#include <map>
#include <probdp/probdp.hpp>

namespace probdp::problems {

struct Ladders {
  using State = int;
  /// A roll past 100 is wasted, wins, or bounces back and then takes any jump.
  enum class Overshoot : std::uint8_t { stay, win, bounce };
  std::map<int, int> jumps = classic_jumps();
  Overshoot overshoot = Overshoot::stay;

  static std::map<int, int> classic_jumps() {
    return {{1, 38},  {4, 14},   {9, 31},  {21, 42}, {28, 84}, {36, 44}, {51, 67},
            {71, 91}, {80, 100}, {16, 6},  {47, 26}, {49, 11}, {56, 53}, {62, 19},
            {64, 60}, {87, 24},  {93, 73}, {95, 75}, {98, 78}};
  }

  State start() const { return 0; }
  Box<State> space() const { return {0, 100}; }
  void transitions(State square, auto& next) const {
    for (int roll = 1; roll <= 6; ++roll) next(land(square, roll), Ratio{1, 6});
  }
  bool absorbing(State square) const { return square == 100; }
  int reward(State /*square*/) const { return 1; }

  State land(State square, int roll) const {
    int to = square + roll;
    if (to > 100) {
      if (overshoot == Overshoot::stay) return square;
      to = overshoot == Overshoot::win ? 100 : 200 - to;
    }
    const auto jump = jumps.find(to);
    return jump == jumps.end() ? to : jump->second;
  }
};

}  // namespace probdp::problems
