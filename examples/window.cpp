#include <iostream>
#include <probdp/probdp.hpp>

struct Bust {  // Each draw busts with chance 1/2, or else adds 1 to 6. Do we land on k?
  using State = int;
  int k;
  State start() const { return 0; }
  void transitions(State total, auto& next) const {
    next.uniform(total + 1, total + 6, probdp::Ratio{1, 2});
    next.otherwise(-1);
  }
  bool absorbing(State total) const { return total < 0 || total >= k; }
  bool payoff(State total) const { return total == k; }
};

// [window]
double sliding_window(int k) {  // the usual solution
  std::vector<double> reach(static_cast<std::size_t>(k) + 1);
  reach[0] = 1;
  double window = 0;
  for (std::size_t total = 1; total < reach.size(); ++total) {
    window += reach[total - 1];
    if (total > 6) window -= reach[total - 7];
    reach[total] = window / 12;
  }
  return reach.back();
}
// [window]

int main() {
  const auto model_for = [](int k) { return Bust{k}; };
  const auto found = probdp::verify({10, 50, 500}, model_for, sliding_window);
  if (found) std::cout << *found << '\n';
}
