// New 21 with a shortcut that is off by one. It passes the three samples of the usual statement.
#include <cstdio>
#include <iostream>
#include <vector>

int main() {
  std::size_t n = 0;
  std::size_t k = 0;
  std::size_t w = 0;
  std::cin >> n >> k >> w;
  if (k == 0 || n + 2 >= k + w) {  // the mistake: the greatest total is k + w - 1
    std::puts("1");
    return 0;
  }
  std::vector<double> reach(n + 1);
  double window = 0;
  double wins = 0;
  for (std::size_t total = 0; total <= n; ++total) {
    reach[total] = total == 0 ? 1 : window / static_cast<double>(w);
    (total < k ? window : wins) += reach[total];
    if (total >= w && total - w < k) window -= reach[total - w];
  }
  std::printf("%.12f\n", wins);
}
