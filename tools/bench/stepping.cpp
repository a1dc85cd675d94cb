// Races under a step limit.
#include <numeric>

#include "knight.hpp"
#include "race.hpp"

namespace bench {
namespace {

using probdp::Point;
using probdp::Ratio;
using probdp::Rational;
using probdp::problems::Knight;
using probdp::problems::knight_moves;

/// As tutorials give it: a fresh table for each move, skipping empty squares.
template <class T>
T knight_loop(int n, int k) {
  const auto size = static_cast<std::size_t>(n);
  using Board = std::vector<std::vector<T>>;
  Board now(size, std::vector<T>(size));
  now[size / 2][size / 2] = 1;
  for (int step = 0; step < k; ++step) {
    Board next(size, std::vector<T>(size));
    for (std::size_t row = 0; row < size; ++row) {
      for (std::size_t col = 0; col < size; ++col) {
        if (now[row][col] == 0) continue;
        for (const auto& [down, right] : knight_moves) {
          const std::size_t r = row + static_cast<std::size_t>(down);
          const std::size_t c = col + static_cast<std::size_t>(right);
          if (r < size && c < size) next[r][c] += now[row][col] / 8;
        }
      }
    }
    now = std::move(next);
  }
  T total = 0;
  for (const auto& row : now) total = std::accumulate(row.begin(), row.end(), total);
  return total;
}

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

/// Keeps the compiler from specialising either side to the size.
int opaque(int x) {
  const volatile int hidden = x;
  return hidden;
}

template <class T>
Race knight_race(const std::string& name, const std::string& rival, double floor, int n, int k) {
  return {name + " n=" + std::to_string(n) + ", k=" + std::to_string(k), rival, floor,
          [=] { return static_cast<double>(knight_loop<T>(opaque(n), k)); },
          [=](int threads) {
            const Knight knight{n, k, {n / 2, n / 2}};
            return static_cast<double>(probdp::push<T>(knight, {.threads = threads}).value());
          }};
}

template <bool ByCell>
Race current_race() {
  return {std::string("transitions() in a 300x300 box, k=1000, chances by ") +
              (ByCell ? "cell" : "row"),
          "flat-array loop", 0.7, [] { return current_loop<ByCell>(opaque(300), 1000); },
          [](int threads) {
            return probdp::push(Current<ByCell>{opaque(300), 1000}, {.threads = threads}).value();
          }};
}

}  // namespace

std::vector<Race> stepping_races() {
  return {
      knight_race<double>("knight", "tutorial loop", 10, 500, 1000),
      knight_race<Rational>("exact knight", "the same loop in Rational", 15, 50, 500),
      current_race<false>(),
      current_race<true>(),
  };
}

}  // namespace bench
