// Races until absorption: the expected exit time of a walk from the centre of a square.
#include <Eigen/SparseLU>
#include <map>
#include <probdp/probdp.hpp>

#include "pig.hpp"
#include "race.hpp"

namespace bench {
namespace {

using probdp::Point;
using probdp::Rational;

struct Exit {
  using State = Point<2>;
  int n;

  State start() const { return {n / 2, n / 2}; }
  probdp::Box<State> space() const { return {{0, 0}, {n - 1, n - 1}}; }
  auto moves() const { return probdp::equally_likely<State>({{0, 1}, {1, 0}, {0, -1}, {-1, 0}}); }
  bool absorbing(State s) const { return !space().contains(s); }
  int reward(State /*s*/) const { return 1; }
};

/// Calls `entry(i, j, a)` for four times the matrix I - P.
void for_each_entry(int n, auto entry) {
  for (int i = 0; i < n * n; ++i) {
    entry(i, i, 4);
    if (i % n > 0) entry(i, i - 1, -1);
    if (i % n < n - 1) entry(i, i + 1, -1);
    if (i >= n) entry(i, i - n, -1);
    if (i < n * n - n) entry(i, i + n, -1);
  }
}

double sparse_lu(int n) {
  const int size = n * n;
  std::vector<Eigen::Triplet<double>> entries;
  for_each_entry(n, [&](int i, int j, int a) { entries.emplace_back(i, j, a); });
  Eigen::SparseMatrix<double> matrix(size, size);
  matrix.setFromTriplets(entries.begin(), entries.end());
  const Eigen::SparseLU<Eigen::SparseMatrix<double>> factors(matrix);
  const Eigen::VectorXd x = factors.solve(Eigen::VectorXd::Constant(size, 4));
  return x[n / 2 * n + n / 2];
}

/// Gaussian elimination in Rational that keeps to the band.
double rational_elimination(int n) {
  const auto side = static_cast<std::size_t>(n);
  const std::size_t size = side * side;
  std::vector<std::map<std::size_t, Rational>> rows(size);
  std::vector<Rational> x(size, 4);
  for_each_entry(n, [&](int i, int j, int a) {
    rows[static_cast<std::size_t>(i)][static_cast<std::size_t>(j)] = a;
  });
  for (std::size_t k = 0; k < size; ++k) {
    for (std::size_t i = k + 1; i < std::min(size, k + side + 1); ++i) {
      if (!rows[i].contains(k)) continue;
      const Rational factor = rows[i][k] / rows[k][k];
      for (const auto& [j, a] : rows[k]) rows[i][j] -= factor * a;
      rows[i].erase(k);
      x[i] -= factor * x[k];
    }
  }
  for (std::size_t k = size; k-- > 0;) {
    for (const auto& [j, a] : rows[k]) {
      if (j != k) x[k] -= a * x[j];
    }
    x[k] /= rows[k][k];
  }
  return x[side / 2 * side + side / 2].convert_to<double>();
}

/// The usual solution: value iteration on each pair of scores, the highest first.
double pig_by_iteration(int goal) {
  const auto n = static_cast<std::size_t>(goal);
  std::vector<double> wins(n * n * n);
  const auto win = [&](std::size_t mine, std::size_t theirs, std::size_t turn) {
    return mine + turn >= n ? 1 : wins[(mine * n + theirs) * n + turn];
  };
  const auto sweep = [&](std::size_t mine, std::size_t theirs) {
    const double before = win(mine, theirs, 0);
    for (std::size_t turn = n - mine; turn-- > 0;) {
      double roll = 1 - win(theirs, mine, 0);
      for (std::size_t face = 2; face <= 6; ++face) roll += win(mine, theirs, turn + face);
      const double bank = turn == 0 ? 0 : 1 - win(theirs, mine + turn, 0);
      wins[(mine * n + theirs) * n + turn] = std::max(roll / 6, bank);
    }
    return std::abs(win(mine, theirs, 0) - before);
  };
  for (std::size_t high = n; high-- > 0;) {
    for (std::size_t low = high + 1; low-- > 0;) {
      while (sweep(high, low) + sweep(low, high) > 1e-13) {
      }
    }
  }
  return win(0, 0, 0);
}

}  // namespace

std::vector<Race> cycle_races() {
  const auto exact = [](int n) {
    return probdp::pull<Rational>(Exit{n}).value().convert_to<double>();
  };
  return {
      {"exact exit time, 30x30", "elimination in Rational", 100,
       [] { return rational_elimination(30); }, [=](int /*threads*/) { return exact(30); }},
      {"exact exit time, 50x50", "elimination in Rational on 30x30", 100,
       [] { return rational_elimination(30); }, [=](int /*threads*/) { return exact(50); },
       [] { return sparse_lu(50); }},
      {"exit time, 300x300", "Eigen's SparseLU with no proof", 0.67, [] { return sparse_lu(300); },
       [](int /*threads*/) { return probdp::pull(Exit{300}).value(); }},
      {"two-player Pig to 100", "value iteration written for the game, with no proof", 0,
       [] { return pig_by_iteration(100); },
       [](int /*threads*/) { return probdp::pull(probdp::problems::Pig{100, 2}).value(); }},
  };
}

}  // namespace bench
