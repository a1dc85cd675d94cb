#include <iostream>
#include <probdp/probdp.hpp>

struct HitTheMark {  // Roll a die until the total is 10 or more. Is it exactly 10?
  using State = int;
  State start() const { return 0; }
  void transitions(State total, auto& next) const { next.uniform(total + 1, total + 6); }
  bool absorbing(State total) const { return total >= 10; }
  bool payoff(State total) const { return total == 10; }
};

int main() {
  std::cout << probdp::pull(HitTheMark{}) << '\n';
  std::cout << probdp::pull<probdp::Rational>(HitTheMark{}) << '\n';
}
