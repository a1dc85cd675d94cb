// The loops of docs/patterns, as one would submit them: in standard C++, with nothing of probdp.
// tests/loops.cpp judges each against its model.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <queue>
#include <utility>
#include <vector>

namespace loops {

// [coins]
inline double chance_of_heads(const std::vector<double>& p, int target) {
  std::vector<double> chance(target + 1);  // of each count so far; higher counts cannot come back
  chance[0] = 1;
  for (const double heads : p) {
    // Downward, so that chance[h - 1] is still that from before this coin.
    for (int h = target; h > 0; --h) chance[h] = heads * chance[h - 1] + (1 - heads) * chance[h];
    chance[0] *= 1 - heads;
  }
  return chance[target];
}
// [coins]

// [sushi]
inline double steps_to_eat(int ones, int twos, int threes) {
  const int n = ones + twos + threes;
  std::vector steps(threes + 1, std::vector(n + 1, std::vector<double>(n + 1)));
  for (int c = 0; c <= threes; ++c) {  // c, b and a dishes hold 3, 2 and 1 pieces
    for (int b = 0; b + c <= twos + threes; ++b) {
      for (int a = 0; a + b + c <= n; ++a) {
        double sum = n;
        if (c > 0) sum += c * steps[c - 1][b + 1][a];
        if (b > 0) sum += b * steps[c][b - 1][a + 1];
        if (a > 0) sum += a * steps[c][b][a - 1];
        if (a + b + c > 0) steps[c][b][a] = sum / (a + b + c);  // the picks that are not wasted
      }
    }
  }
  return steps[threes][twos][ones];
}
// [sushi]

// [ruin]
inline double chance_of_goal(int stake, int goal, double p) {
  std::vector rows(goal + 1, std::vector<double>(goal + 1));  // V(m) = sum of rows[m][j] V(j)
  rows[goal][goal] = 1;
  for (int m = 1; m < goal; ++m) rows[m][m + 1] = p;
  for (int m = 1; m < goal; ++m) rows[m][m - 1] = 1 - p;
  for (int m = 1; m < goal; ++m) {  // solve row m for V(m), and put that into every row
    const double leave = 1 - std::exchange(rows[m][m], 0);
    for (double& weight : rows[m]) weight /= leave;
    for (std::vector<double>& row : rows) {
      const double weight = std::exchange(row[m], 0);
      for (int j = 0; j <= goal; ++j) row[j] += weight * rows[m][j];
    }
  }
  return rows[stake][goal];  // only V(0) = 0 and V(goal) = 1 are left
}
// [ruin]

// [reroll]
inline double best_last_roll(int rolls, int faces) {
  double rolling_on = 0;  // what the rolls that are left are worth
  for (int left = 1; left <= rolls; ++left) {
    double sum = 0;
    for (int face = 1; face <= faces; ++face) sum += std::max<double>(face, rolling_on);
    rolling_on = sum / faces;
  }
  return rolling_on;
}
// [reroll]

// [count]
inline std::int64_t paths_off_grid(int m, int n, int max_move, int row, int col) {
  std::vector ways(m + 2, std::vector<std::int64_t>(n + 2, 1));  // the border is off the grid
  for (int r = 1; r <= m; ++r) std::fill_n(ways[r].begin() + 1, n, 0);
  for (int left = 1; left <= max_move; ++left) {
    const auto old = ways;
    for (int r = 1; r <= m; ++r) {
      for (int c = 1; c <= n; ++c)
        ways[r][c] = (old[r - 1][c] + old[r + 1][c] + old[r][c - 1] + old[r][c + 1]) % 1000000007;
    }
  }
  return ways[row + 1][col + 1];
}
// [count]

// [fewest]
inline int fewest_moves(int n, int row, int col) {  // from the corner; -1 if there is no way
  std::vector moves(n, std::vector<int>(n, -1));
  moves[0][0] = 0;
  std::queue<std::pair<int, int>> open;
  for (open.emplace(0, 0); !open.empty(); open.pop()) {
    const auto [a, b] = open.front();
    for (int r = std::max(a - 2, 0); r < std::min(a + 3, n); ++r) {
      for (int c = std::max(b - 2, 0); c < std::min(b + 3, n); ++c) {
        if (std::abs((r - a) * (c - b)) != 2 || moves[r][c] >= 0) continue;
        moves[r][c] = moves[a][b] + 1;
        open.emplace(r, c);
      }
    }
  }
  return moves[row][col];
}
// [fewest]

// [cards]
inline double packs_to_collect(const std::vector<double>& p) {
  const int all = (1 << p.size()) - 1;
  std::vector<double> packs(all + 1);
  for (int owned = all - 1; owned >= 0; --owned) {  // a larger set is a larger number
    double sum = 1;
    double fresh = 0;  // the chance of a new card
    for (std::size_t i = 0; i < p.size(); ++i) {
      if ((owned >> i & 1) == 1) continue;
      sum += p[i] * packs[owned | 1 << i];
      fresh += p[i];
    }
    packs[owned] = sum / fresh;
  }
  return packs[0];
}
// [cards]

// [levels]
inline double tries_to_pass(const std::vector<double>& p) {
  double tries = 0;  // in one game, on average
  double reach = 1;  // the chance that a game gets this far
  for (const double pass : p) {
    tries += reach;
    reach *= pass;
  }
  return tries / reach;
}
// [levels]

// [robot]
inline double steps_to_bottom(int rows, int cols, int row, int col) {
  std::vector<double> steps(cols + 2);  // from the row below, in columns 1 to cols
  std::vector<double> a(cols + 1);
  std::vector<double> b(cols + 1);
  for (int r = rows - 2; r >= row; --r) {
    for (int c = 1; c <= cols; ++c) {  // E(c) = a[c] E(c + 1) + b[c]
      const int ways = 2 + (c > 1 ? 1 : 0) + (c < cols ? 1 : 0);
      a[c] = 1 / (ways - 1 - a[c - 1]);
      b[c] = a[c] * (ways + steps[c] + b[c - 1]);
    }
    for (int c = cols; c >= 1; --c) steps[c] = a[c] * steps[c + 1] + b[c];
  }
  return steps[col + 1];
}
// [robot]

// [given]
inline double rolls_given_all_even(int sixes) {
  const double leave = 4.0 / 6;  // a 2 or a 4 changes nothing
  double chance = 1;             // H: that no odd roll comes from here on
  double rolls = 0;              // G: the mean rolls from here, counting 0 if one comes
  for (int wanted = 1; wanted <= sixes; ++wanted) {
    chance = chance / 6 / leave;
    rolls = (chance + rolls / 6) / leave;
  }
  return rolls / chance;
}
// [given]

// [discount]
inline double worth_of_machine(const std::vector<int>& earnings, int price, double factor) {
  const double years = 1 + std::log(1e-15) / std::log(factor);  // later ones count under 1e-15
  const std::size_t worst = earnings.size() - 1;
  std::vector<double> worth(worst + 1);
  for (int year = 0; year < years; ++year) {
    const std::vector<double> later = worth;
    for (std::size_t wear = 0; wear <= worst; ++wear) {
      const double after_running = 0.8 * later[wear] + 0.2 * later[std::min(wear + 1, worst)];
      worth[wear] = std::max(earnings[wear] + factor * after_running, factor * later[0] - price);
    }
  }
  return worth[0];
}
// [discount]

// [race]
inline double chance_of_race(int target, double p) {  // a set is chance_of_race(6, a game)
  const double q = 1 - p;
  std::vector<double> win(target + 1, 1);  // by the other's score, with mine one higher
  win[target] = 0;
  for (int mine = target - 1; mine >= 0; --mine) {
    for (int other = target - 1; other >= 0; --other) {
      const bool is_deuce = mine == target - 1 && other == target - 1;
      win[other] = is_deuce ? p * p / (p * p + q * q) : p * win[other] + q * win[other + 1];
    }
  }
  return win[0];
}
// [race]

// [apart]
inline double chance_first_wins(int goal) {
  std::vector<double> chance(goal);  // of each total that is still short, for one player
  chance[0] = 1;
  double wins = 0;
  for (int turn = 1; turn <= goal; ++turn) {
    const double playing = std::accumulate(chance.begin(), chance.end(), 0.0);  // P(T >= turn)
    for (int total = goal - 1; total >= 0; --total) {
      const double each = std::exchange(chance[total], 0) / 6;
      for (int to = total + 1; to <= total + 6; ++to)
        to < goal ? chance[to] += each : wins += each * playing;
    }
  }
  return wins;
}
// [apart]

// [long-run]
inline double share_of_square(int squares, int jail, int square) {
  std::vector<double> share(squares, 1.0 / squares);
  for (int round = 0; round < 10000; ++round) {
    std::vector<double> next(squares);
    for (int from = 0; from < squares; ++from) {
      next[from] += share[from] / 2;  // half waits: the shares stay, and cannot swing for ever
      for (int roll = 1; roll <= 6; ++roll) {
        const int to = (from + roll) % squares;
        next[to == squares - 1 ? jail : to] += share[from] / 12;
      }
    }
    share = next;
  }
  return share[square];
}
// [long-run]

// [moments]
inline double score_of_streaks(const std::vector<double>& p) {
  double length = 0;  // the mean length of the streak so far
  double square = 0;  // and the mean of its square
  double score = 0;
  for (const double hit : p) {
    score += hit * (3 * square + 3 * length + 1);
    square = hit * (square + 2 * length + 1);
    length = hit * (length + 1);
  }
  return score;
}
// [moments]

// [modular]
constexpr std::int64_t prime = 998244353;

inline std::int64_t inverse(std::int64_t x) {  // x to the power prime - 2
  std::int64_t result = 1;
  for (std::int64_t power = prime - 2; power > 0; power /= 2, x = x * x % prime) {
    if (power % 2 == 1) result = result * x % prime;
  }
  return result;
}

inline std::int64_t tries_modulo(const std::vector<int>& percents) {
  const std::int64_t hundredth = inverse(100);
  std::int64_t tries = 0;
  std::int64_t reach = 1;
  for (const int percent : percents) {
    tries = (tries + reach) % prime;
    reach = reach * percent % prime * hundredth % prime;
  }
  return tries * inverse(reach) % prime;
}
// [modular]

// [streak]
using Matrix = std::vector<std::vector<std::int64_t>>;

inline Matrix times(const Matrix& x, const Matrix& y) {
  Matrix z(x.size(), std::vector<std::int64_t>(y.size()));
  for (std::size_t i = 0; i < x.size(); ++i) {
    for (std::size_t j = 0; j < y.size(); ++j) {
      for (std::size_t m = 0; m < y.size(); ++m)
        z[i][m] = (z[i][m] + x[i][j] * y[j][m]) % 998244353;
    }
  }
  return z;
}

inline std::int64_t chance_of_streak(int n, std::int64_t k) {  // for a fair coin
  Matrix step(n + 1, std::vector<std::int64_t>(n + 1));
  for (int heads = 0; heads < n; ++heads)
    step[heads][0] = step[heads][heads + 1] = 499122177;  // 1/2
  step[n][n] = 1;
  Matrix chance(1, std::vector<std::int64_t>(n + 1));
  chance[0][0] = 1;
  for (; k > 0; k /= 2, step = times(step, step)) {
    if (k % 2 == 1) chance = times(chance, step);
  }
  return chance[0][n];
}
// [streak]

}  // namespace loops
