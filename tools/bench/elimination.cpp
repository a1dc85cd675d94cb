#include "elimination.hpp"

#include <Eigen/SparseLU>
#include <map>
#include <probdp/number/field.hpp>

namespace bench {
namespace {

using probdp::Rational;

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

}  // namespace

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

}  // namespace bench
