// Races for moves() in a box.
#include "knight.hpp"
#include "ours.hpp"

namespace bench {
namespace {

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

probdp::problems::Knight knight(int n, int k) { return {n, k, {n / 2, n / 2}}; }

/// Rows, columns, and a weight in 30ths.
constexpr std::array<std::array<int, 3>, 7> gusts{
    {{0, 0, 3}, {0, 1, 7}, {0, -2, 4}, {1, 0, 6}, {-1, 1, 5}, {-2, -1, 2}, {1, -1, 3}}};

struct Lopsided {
  using State = Point<2>;
  int n, k;
  State start() const { return {n / 2, n / 2}; }
  int steps() const { return k; }
  Box<State> space() const { return {{0, 0}, {n - 1, n - 1}}; }
  auto moves() const {
    std::vector<probdp::Move<State>> all;
    all.reserve(gusts.size());
    for (const auto& [down, right, weight] : gusts)
      all.push_back({{down, right}, Ratio{weight, 30}});
    return all;
  }
  bool absorbing(State s) const { return !space().contains(s); }
  bool payoff(State s) const { return !absorbing(s); }
};

double lopsided_loop(int n, int k) {
  const auto size = static_cast<std::size_t>(n);
  std::vector<double> now(size * size);
  std::vector<double> next(size * size);
  std::array<double, gusts.size()> chances{};
  for (std::size_t i = 0; i < gusts.size(); ++i) chances[i] = gusts[i][2] / 30.0;
  now[size / 2 * size + size / 2] = 1;
  for (int step = 0; step < k; ++step) {
    std::ranges::fill(next, 0);
    for (std::size_t row = 0; row < size; ++row) {
      for (std::size_t col = 0; col < size; ++col) {
        const double mass = now[row * size + col];
        for (std::size_t i = 0; i < gusts.size() && mass != 0; ++i) {
          const std::size_t r = row + static_cast<std::size_t>(gusts[i][0]);
          const std::size_t c = col + static_cast<std::size_t>(gusts[i][1]);
          if (r < size && c < size) next[r * size + c] += mass * chances[i];
        }
      }
    }
    now.swap(next);
  }
  return std::accumulate(now.begin(), now.end(), 0.0);
}

Rival tutorial(double floor, int n, int k) {
  return {"tutorial C++ loop", floor, [=] { return knight_loop<double>(opaque(n), k); }};
}

}  // namespace

std::vector<Race> stencil_races() {
  return {
      {"knight n=500, k=1000",
       pushing(knight(500, 1000)),
       {tutorial(20, 500, 1000),
        {"Numba gather loop", 1.5, nullptr, {"numba_knight", "500", "1000"}}}},
      {"knight n=2000, k=1000", pushing(knight(2000, 1000)), {tutorial(20, 2000, 1000)}},
      {"knight n=25, k=100", pushing(knight(25, 100)), {tutorial(3, 25, 100)}},
      {"lopsided moves() on 500x500, k=1000",
       pushing(Lopsided{500, 1000}),
       {{"flat-array C++ loop", 10, [] { return lopsided_loop(opaque(500), 1000); }}}},
      {"exact knight n=50, k=500",
       pushing<Rational>(knight(50, 500)),
       {{"the loop in Rational", 25,
         [] { return static_cast<double>(knight_loop<Rational>(opaque(50), 500)); }},
        {"Icepool", 80, nullptr, {"icepool_knight", "50", "500"}}}},
  };
}

std::vector<Growth> stencil_growth() {
  return {{"stencil, ten times the steps", pushing(knight(500, 1000)), pushing(knight(500, 10000))},
          {"stencil, ten times the cells", pushing(knight(632, 2000)), pushing(knight(2000, 2000))},
          {"exact stencil, ten times the cells", pushing<Rational>(knight(50, 500)),
           pushing<Rational>(knight(158, 500))}};
}

}  // namespace bench
