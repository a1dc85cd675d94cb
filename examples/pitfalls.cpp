// Common mistakes, each beside the true answer. The argument names one.
#include <iomanip>
#include <iostream>

#include "knight.hpp"
#include "ruin.hpp"
#include "soup.hpp"

namespace {

using probdp::Point;
using probdp::problems::Knight;
using probdp::problems::knight_moves;

bool on_board(Point<2> s) { return probdp::Box<Point<2>>{{0, 0}, {7, 7}}.contains(s); }

// [overflow]
double by_counting(int k) {
  std::map<Point<2>, std::uint64_t> ways{{{0, 0}, 1}};
  for (int step = 0; step < k; ++step) {
    for (const auto& [square, count] : std::exchange(ways, {})) {
      for (const Point<2> move : knight_moves) {
        if (on_board(square + move)) ways[square + move] += count;  // wraps round at 2^64
      }
    }
  }
  double total = 0;
  for (const auto& [square, count] : ways) total += static_cast<double>(count);
  return total / std::pow(8.0, k);
}
// [overflow]

// [legal]
double by_legal_moves(Point<2> square, int left) {
  if (left == 0) return 1;
  double sum = 0;
  int legal = 0;
  for (const Point<2> move : knight_moves) {
    if (!on_board(square + move)) continue;
    sum += by_legal_moves(square + move, left - 1);
    ++legal;
  }
  return sum / legal;  // the knight picks among all 8
}
// [legal]

// [equal]
double chance_of_even_stakes() {  // three coins are worth 0.1, 0.2 and 0.3: do heads and tails tie?
  int ties = 0;
  for (unsigned heads = 0; heads < 8; ++heads) {
    std::array<double, 2> sides{};
    for (unsigned coin = 0; coin < 3; ++coin) sides.at(heads >> coin & 1U) += (coin + 1) / 10.0;
    if (sides[0] == sides[1]) ++ties;  // 0.1 + 0.2 is not 0.3
  }
  return ties / 8.0;
}
// [equal]

struct Stakes {
  using State = int;  // heads less tails, in tenths
  State start() const { return 0; }
  int steps() const { return 3; }
  void transitions(State lead, std::int64_t coin, auto& next) const {
    for (const int side : {-1, 1})
      next(lead + side * static_cast<int>(coin + 1), probdp::Ratio{1, 2});
  }
  bool absorbing(State /*lead*/) const { return false; }
  bool payoff(State lead) const { return lead == 0; }
};

// [stopped]
double window_with_stopped_totals(std::size_t n, std::size_t k, std::size_t w) {
  std::vector<double> reach(n + 1);
  double window = reach[0] = 1;
  double answer = 0;
  for (std::size_t total = 1; total <= n; ++total) {
    reach[total] = window / static_cast<double>(w);
    if (total >= k) answer += reach[total];
    window += reach[total];  // only a total under k draws again
    if (total >= w) window -= reach[total - w];
  }
  return answer;
}
// [stopped]

struct Draws {
  using State = int;
  State start() const { return 0; }
  void transitions(State total, auto& next) const { next.uniform(total + 1, total + 10); }
  bool absorbing(State total) const { return total >= 17; }
  bool payoff(State total) const { return total <= 21; }
};

// [deep]
double serve(std::int64_t a, std::int64_t b, int depth) {
  if (depth > 10'000) throw std::runtime_error("10000 calls deep, at a = " + std::to_string(a));
  if (a <= 0 || b <= 0) return a > 0 ? 0 : 1 - 0.5 * static_cast<double>(b <= 0);
  double sum = 0;  // a memo would not help: the first calls are all new
  for (int from_a = 4; from_a >= 1; --from_a) sum += serve(a - from_a, b - 4 + from_a, depth + 1);
  return sum / 4;
}
// [deep]

// [slow]
double iterate_until_slow(std::size_t start, std::size_t goal) {
  std::vector<double> win(goal + 1);
  win[goal] = 1;
  for (double change = 1; change > 1e-6;) {  // a small step is not a small error
    change = 0;
    for (std::size_t money = goal - 1; money > 0; --money) {
      const double better = (win[money - 1] + win[money + 1]) / 2;
      change = std::max(change, better - std::exchange(win[money], better));
    }
  }
  return win[start];
}
// [slow]

void compare(auto wrong, const auto& model) {
  std::cout << std::setprecision(6) << "this code: " << wrong
            << "\nthe truth: " << probdp::pull(model).value() << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  const std::string which = argc > 1 ? argv[1] : "";
  if (which == "overflow") compare(by_counting(30), Knight{8, 30, {0, 0}});
  if (which == "legal") compare(by_legal_moves({0, 0}, 3), Knight{8, 3, {0, 0}});
  if (which == "equal") compare(chance_of_even_stakes(), Stakes{});
  if (which == "stopped") compare(window_with_stopped_totals(21, 17, 10), Draws{});
  if (which == "slow")
    compare(iterate_until_slow(500, 1000), probdp::problems::Ruin{500, 1000, probdp::Ratio{1, 2}});
  if (which != "deep") return 0;
  try {
    std::cout << serve(40'000'000, 40'000'000, 0) << '\n';
  } catch (const std::runtime_error& error) {
    compare(error.what(), probdp::problems::Soup{1'000'000'000});
  }
}
