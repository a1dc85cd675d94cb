#include <probdp/command.hpp>

struct Siege {  // Each volley hits 3d6 times. How many volleys bring the wall down?
  using State = int;
  int strength;
  State start() const { return strength; }
  void transitions(State left, auto& next) const {
    next.draw(probdp::dice(3, 6), [&](int hits) { return std::max(left - hits, 0); });
  }
  bool absorbing(State left) const { return left == 0; }
  int reward(State /*left*/) const { return 1; }
};

int main(int argc, char** argv) {
  const auto make = [](const probdp::Arguments& given) {
    return Siege{given.whole("wall", 0, 9999)};
  };
  return probdp::run_command({{"wall", "Its hit points", "40"}}, make, argc, argv);
}
