#include <probdp/command.hpp>

struct Siege {  // Each volley hits 3d6 times. How many volleys bring down 40 hit points?
  using State = int;
  State start() const { return 40; }
  void transitions(State left, auto& next) const {
    next.draw(probdp::dice(3, 6), [&](int hits) { return std::max(left - hits, 0); });
  }
  bool absorbing(State left) const { return left == 0; }
  int reward(State /*left*/) const { return 1; }
};

int main(int argc, char** argv) { return probdp::run_command(Siege{}, argc, argv); }
