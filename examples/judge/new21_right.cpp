// New 21 by a sliding window, as one would submit it.
#include <cstdio>
#include <iostream>
#include <vector>

int main() {
  std::size_t n = 0;
  std::size_t k = 0;
  std::size_t w = 0;
  std::cin >> n >> k >> w;
  std::vector<double> reach(n + 1);
  double window = 0;  // the chances of the last w totals that still draw
  double wins = 0;
  for (std::size_t total = 0; total <= n; ++total) {
    reach[total] = total == 0 ? 1 : window / static_cast<double>(w);
    (total < k ? window : wins) += reach[total];
    if (total >= w && total - w < k) window -= reach[total - w];
  }
  std::printf("%.12f\n", wins);
}
