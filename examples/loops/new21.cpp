// New 21 Game: reads n, k and w.
#include <cstdio>
#include <iostream>
#include <vector>

int main() {
  int n = 0;
  int k = 0;
  int w = 0;
  std::cin >> n >> k >> w;
  std::vector<double> reach(n + 1);  // the chance of ever holding each total
  double window = 0;                 // its sum over the last w totals that still draw
  double wins = 0;
  for (int total = 0; total <= n; ++total) {
    reach[total] = total == 0 ? 1 : window / w;
    (total < k ? window : wins) += reach[total];
    if (total >= w && total - w < k) window -= reach[total - w];
  }
  std::printf("%.12f\n", wins);
}
