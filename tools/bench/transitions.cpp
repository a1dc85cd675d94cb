// Races for transitions() with no cycle, or under a step limit.
#include <unordered_map>

#include "new21.hpp"
#include "ours.hpp"
#include "sushi.hpp"

namespace bench {
namespace {

using probdp::problems::New21;
using probdp::problems::Sushi;

/// A walk whose pull to the left or right depends on the row, or on the cell: no stencil applies.
template <bool ByCell>
struct Current {
  using State = Point<2>;
  int n, k;

  State start() const { return {n / 2, n / 2}; }
  int steps() const { return k; }
  probdp::Box<State> space() const { return {{0, 0}, {n - 1, n - 1}}; }
  void transitions(State at, auto& next) const {
    const auto [row, col] = at;
    const int pull = (ByCell ? row + col : row) % 4;
    next({row - 1, col}, Ratio{2, 10});
    next({row + 1, col}, Ratio{2, 10});
    next({row, col - 1}, Ratio{1 + pull, 10});
    next({row, col + 1}, Ratio{4 - pull, 10});
    next(at, Ratio{1, 10});
  }
  bool absorbing(State at) const { return !space().contains(at); }
  bool payoff(State at) const { return !absorbing(at); }
};

template <bool ByCell>
double current_loop(int n, int k) {
  const auto size = static_cast<std::size_t>(n);
  std::vector<double> now(size * size);
  std::vector<double> next(size * size);
  now[size / 2 * size + size / 2] = 1;
  for (int step = 0; step < k; ++step) {
    std::ranges::fill(next, 0);
    for (std::size_t row = 0; row < size; ++row) {
      for (std::size_t col = 0, cell = row * size; col < size; ++col, ++cell) {
        const double mass = now[cell];
        if (mass == 0) continue;
        const int pull = static_cast<int>(ByCell ? row + col : row) % 4;
        const double left = (1 + pull) / 10.0;
        const double right = (4 - pull) / 10.0;
        if (row > 0) next[cell - size] += mass * 0.2;
        if (row + 1 < size) next[cell + size] += mass * 0.2;
        if (col > 0) next[cell - 1] += mass * left;
        if (col + 1 < size) next[cell + 1] += mass * right;
        next[cell] += mass * 0.1;
      }
    }
    now.swap(next);
  }
  return std::accumulate(now.begin(), now.end(), 0.0);
}

/// The same backward, where no cell can be skipped.
double current_backward(int n, int k) {
  const auto size = static_cast<std::size_t>(n);
  std::vector<double> later(size * size, 1);
  std::vector<double> now(size * size);
  for (int step = 0; step < k; ++step) {
    for (std::size_t row = 0; row < size; ++row) {
      for (std::size_t col = 0, cell = row * size; col < size; ++col, ++cell) {
        const int pull = static_cast<int>(row + col) % 4;
        double sum = later[cell] * 0.1;
        if (row > 0) sum += later[cell - size] * 0.2;
        if (row + 1 < size) sum += later[cell + size] * 0.2;
        if (col > 0) sum += later[cell - 1] * ((1 + pull) / 10.0);
        if (col + 1 < size) sum += later[cell + 1] * ((4 - pull) / 10.0);
        now[cell] = sum;
      }
    }
    later.swap(now);
  }
  return later[size / 2 * size + size / 2];
}

double sushi_loop(int n) {
  const std::size_t side = static_cast<std::size_t>(n) + 2;
  std::vector<double> steps(side * side * side);
  for (std::size_t c = 0; c + 1 < side; ++c) {
    for (std::size_t b = 0; b + c + 1 < side; ++b) {
      for (std::size_t a = b + c == 0 ? 1 : 0; a + b + c + 1 < side; ++a) {
        const std::size_t cell = (c * side + b) * side + a;
        double sum = n;
        if (c > 0) sum += static_cast<double>(c) * steps[cell - side * side + side];
        if (b > 0) sum += static_cast<double>(b) * steps[cell - side + 1];
        if (a > 0) sum += static_cast<double>(a) * steps[cell - 1];
        steps[cell] = sum / static_cast<double>(a + b + c);
      }
    }
  }
  return steps[(side - 2) * side * side];
}

/// Two armies lose a soldier at a time, each in proportion to the other's size. Does the first win?
struct Battle {
  using State = Point<2>;
  int n;
  State start() const { return {n, n + 10}; }
  void transitions(State s, auto& next) const {
    next({s[0] - 1, s[1]}, Ratio{s[1], s[0] + s[1]});
    next({s[0], s[1] - 1}, Ratio{s[0], s[0] + s[1]});
  }
  bool absorbing(State s) const { return s[0] == 0 || s[1] == 0; }
  bool payoff(State s) const { return s[1] == 0; }
};

struct BoxedBattle : Battle {
  Box<State> space() const { return {{0, 0}, start()}; }
};

double battle_recursion(int a, int b, std::unordered_map<std::int64_t, double>& known) {
  if (a == 0 || b == 0) return b == 0 ? 1 : 0;
  const std::int64_t key = std::int64_t{a} << 32 | b;
  if (const auto found = known.find(key); found != known.end()) return found->second;
  const double sum = b * battle_recursion(a - 1, b, known) + a * battle_recursion(a, b - 1, known);
  return known[key] = sum / (a + b);
}

double battle_memoised(int n) {
  std::unordered_map<std::int64_t, double> known;
  return battle_recursion(n, n + 10, known);
}

double battle_loop(int n) {
  const std::size_t rows = static_cast<std::size_t>(n) + 1;
  const std::size_t cols = rows + 10;
  std::vector<double> wins(rows * cols);
  for (std::size_t a = 1; a < rows; ++a) {
    wins[a * cols] = 1;
    for (std::size_t b = 1, cell = a * cols + 1; b < cols; ++b, ++cell) {
      wins[cell] =
          (static_cast<double>(b) * wins[cell - cols] + static_cast<double>(a) * wins[cell - 1]) /
          static_cast<double>(a + b);
    }
  }
  return wins.back();
}

/// The same in one row, which forgets the table.
double battle_row(int n) {
  std::vector<double> wins(static_cast<std::size_t>(n) + 11);
  wins[0] = 1;
  for (int a = 1; a <= n; ++a) {
    for (std::size_t b = 1; b < wins.size(); ++b) {
      const auto others = static_cast<double>(b);
      wins[b] = (others * wins[b] + a * wins[b - 1]) / (a + others);
    }
  }
  return wins.back();
}

double subtracting_window(int n, int k, int w) {
  std::vector<double> reach(static_cast<std::size_t>(n) + 1);
  double window = reach[0] = 1;
  double answer = 0;
  for (int total = 1; total <= n; ++total) {
    (total < k ? window : answer) += reach[static_cast<std::size_t>(total)] = window / w;
    if (total >= w && total - w < k) window -= reach[static_cast<std::size_t>(total - w)];
  }
  return answer;
}

}  // namespace

std::vector<Race> transition_races() {
  const std::string flat = "flat-array C++ loop";
  return {
      {"push, 300x300 box, k=1000, chances by row",
       pushing(Current<false>{opaque(300), 1000}),
       {{flat, 0.9, [] { return current_loop<false>(opaque(300), 1000); }}}},
      {"push, 300x300 box, k=1000, chances by cell",
       pushing(Current<true>{opaque(300), 1000}),
       {{flat, 0.9, [] { return current_loop<true>(opaque(300), 1000); }}}},
      {"pull, 300x300 box, k=1000, chances by cell",
       pulling(Current<true>{opaque(300), 1000}),
       {{flat, 0.5, [] { return current_backward(opaque(300), 1000); }}}},
      {"pull, battle in a 2000x2000 box",
       pulling(BoxedBattle{{opaque(2000)}}),
       {{flat, 0.6, [] { return battle_loop(opaque(2000)); }}}},
      {"pull, sushi with 300 dishes",
       pulling(Sushi{0, 0, opaque(300)}),
       {{flat, 1, [] { return sushi_loop(opaque(300)); }}}},
      {"battle on 2M discovered states",
       pulling(Battle{opaque(1414)}),
       {{"recursion with unordered_map", 2, [] { return battle_memoised(opaque(1414)); }}}},
      {"new21, k=10^7, w=10^4",
       pulling(New21{10'005'000, 10'000'000, opaque(10'000)}),
       {{"the subtracting window", 0.6,
         [] { return subtracting_window(10'005'000, 10'000'000, opaque(10'000)); }}}},
  };
}

Race largest_race() {
  return {"pull, battle in a box of 10^9 states",
          pulling(BoxedBattle{{opaque(31620)}}, {.max_bytes = 20'000'000'000}),
          {{"C++ loop over one row", 0, [] { return battle_row(opaque(31620)); }}}};
}

std::vector<Growth> transition_growth() {
  return {{"push in a box", pushing(Current<true>{100, 1000}), pushing(Current<true>{316, 1000})},
          {"pull in a box, with steps", pulling(Current<true>{100, 1000}),
           pulling(Current<true>{316, 1000})},
          {"pull in a box", pulling(BoxedBattle{{2000}}), pulling(BoxedBattle{{6325}})},
          {"discovered states", pulling(Battle{1414}), pulling(Battle{4472})},
          {"sliding window", pulling(New21{10'005'000, 10'000'000, 10'000}),
           pulling(New21{100'050'000, 100'000'000, 100'000})}};
}

}  // namespace bench
