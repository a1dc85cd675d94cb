// Soup Servings: reads n.
#include <algorithm>
#include <cstdio>
#include <iostream>
#include <vector>

int main() {
  int n = 0;
  std::cin >> n;
  const int units = (std::min(n, 25000) + 24) / 25;  // from 25000 on, the value is above 1 - 1e-14
  std::vector value(units + 1, std::vector<double>(units + 1));
  value[0].assign(units + 1, 1);
  value[0][0] = 0.5;
  for (int a = 1; a <= units; ++a) {
    for (int b = 1; b <= units; ++b) {
      for (int from_a = 1; from_a <= 4; ++from_a)
        value[a][b] += value[std::max(a - from_a, 0)][std::max(b - 4 + from_a, 0)] / 4;
    }
  }
  std::printf("%.12f\n", value[units][units]);
}
