// Knight Probability: reads n, k, and the starting row and column.
#include <array>
#include <cstdio>
#include <iostream>
#include <numeric>
#include <vector>

int main() {
  constexpr std::array down{1, 2, 2, 1, -1, -2, -2, -1};
  constexpr std::array right{2, 1, -1, -2, -2, -1, 1, 2};
  int n = 0;
  int k = 0;
  int row = 0;
  int col = 0;
  std::cin >> n >> k >> row >> col;
  const int squares = n * n;
  std::vector<double> chance(squares);
  chance[row * n + col] = 1;
  for (int step = 0; step < k; ++step) {
    std::vector<double> next(squares);
    for (int from = 0; from < squares; ++from) {
      for (int move = 0; move < 8; ++move) {
        const int r = from / n + down[move];
        const int c = from % n + right[move];
        if (r >= 0 && r < n && c >= 0 && c < n) next[r * n + c] += chance[from] / 8;
      }
    }
    chance = next;
  }
  std::printf("%.12f\n", std::accumulate(chance.begin(), chance.end(), 0.0));
}
