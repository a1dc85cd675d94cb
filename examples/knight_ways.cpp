// The knight's problem by brute force, memoisation and two rolling layers, with what each costs.
#include <array>
#include <chrono>
#include <cstdio>
#include <map>
#include <numeric>
#include <vector>

namespace {

constexpr int n = 8;
constexpr std::array<std::array<int, 2>, 8> moves{
    {{1, 2}, {2, 1}, {2, -1}, {1, -2}, {-1, -2}, {-2, -1}, {-2, 1}, {-1, 2}}};

bool on_board(int row, int col) { return row >= 0 && row < n && col >= 0 && col < n; }

struct Knight {
  long moves_tried = 0;
  std::size_t numbers_held = 0;
  std::map<std::array<int, 3>, double> known;

  double search(int row, int col, int left, bool memoise) {
    if (!on_board(row, col)) return 0;
    if (left == 0) return 1;
    if (const auto found = known.find({row, col, left}); found != known.end()) return found->second;
    double sum = 0;
    for (const auto& [down, right] : moves) {
      ++moves_tried;
      sum += search(row + down, col + right, left - 1, memoise) / 8;
    }
    if (memoise) known[{row, col, left}] = sum;
    numbers_held = memoise ? known.size() : static_cast<std::size_t>(left);
    return sum;
  }

  double roll(int steps) {
    std::vector<double> now(std::size_t{n} * n);
    numbers_held = 2 * now.size();
    for (now[0] = 1; steps > 0; --steps) {
      std::vector<double> next(now.size());
      for (int square = 0; const double chance : now) {
        for (const auto& [down, right] : moves) {
          const int to = square + down * n + right;
          if (chance != 0) ++moves_tried;
          if (on_board(square / n + down, square % n + right))
            next[static_cast<std::size_t>(to)] += chance / 8;
        }
        ++square;
      }
      now = next;
    }
    return std::accumulate(now.begin(), now.end(), 0.0);
  }
};

void measure(int steps, const char* method, auto solve) {
  Knight knight;
  const auto begin = std::chrono::steady_clock::now();
  const double chance = solve(knight);
  const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - begin;
  std::printf("%-4d %-12s %-12.6g %11ld %13zu %9.2f ms\n", steps, method, chance,
              knight.moves_tried, knight.numbers_held, taken.count());
}

}  // namespace

int main() {
  std::puts("k    method       chance       moves tried  numbers held         time");
  for (const int k : {5, 10, 1000}) {
    if (k <= 10) measure(k, "brute force", [&](Knight& w) { return w.search(0, 0, k, false); });
    measure(k, "memoisation", [&](Knight& w) { return w.search(0, 0, k, true); });
    measure(k, "two layers", [&](Knight& w) { return w.roll(k); });
  }
}
