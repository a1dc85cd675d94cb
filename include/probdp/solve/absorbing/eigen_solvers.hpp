// The definitions for eigen.hpp.
#pragma once

// Eigen's threads would make results depend on their number.
#ifndef EIGEN_DONT_PARALLELIZE
#define EIGEN_DONT_PARALLELIZE
#endif

#if __has_include(<Eigen/Sparse>)
#include <Eigen/IterativeLinearSolvers>
#include <Eigen/SparseLU>
#else
#include <eigen3/Eigen/IterativeLinearSolvers>
#include <eigen3/Eigen/SparseLU>
#endif

#include "probdp/solve/absorbing/eigen.hpp"

// NOLINTBEGIN(misc-definitions-in-headers): inline, or included by one file of the library
namespace probdp::detail {

using SparseMatrix = Eigen::SparseMatrix<double>;

template <class Solver>
class EigenApproximator final : public Approximator {
 public:
  EigenApproximator(const SparseMatrix& matrix, auto configure) : matrix_(matrix) {
    configure(solver_);
    solver_.compute(matrix_);
    factored_ = solver_.info() == Eigen::Success;
  }

  bool solve(std::vector<double>& x) override {
    if (!factored_) return false;
    Eigen::Map<Eigen::VectorXd> view(x.data(), matrix_.rows());
    const Eigen::VectorXd solution = solver_.solve(view);
    view = solution;
    return solver_.info() == Eigen::Success && solution.allFinite();
  }

 private:
  SparseMatrix matrix_;
  Solver solver_;
  bool factored_ = false;
};

inline SparseMatrix to_matrix(int size, const std::vector<SparseEntry>& entries) {
  SparseMatrix matrix(size, size);
  matrix.setFromTriplets(entries.begin(), entries.end());
  return matrix;
}

PROBDP_COMPILED_ONCE std::vector<Local> sparse_order(const Graph& graph) {
  std::vector<SparseEntry> entries;
  entries.reserve(graph.targets.size() + graph.size());
  for (const Local node : graph.nodes()) {
    const auto row = static_cast<int>(node);
    entries.push_back({row, row, 1});
    for (auto [entry, end] = graph.all_entries(node); entry < end; ++entry) {
      entries.push_back({row, static_cast<int>(graph.targets[entry]), 1});
    }
  }
  Eigen::PermutationMatrix<Eigen::Dynamic, Eigen::Dynamic, int> order;
  Eigen::AMDOrdering<int>()(to_matrix(static_cast<int>(graph.size()), entries), order);
  return {order.indices().begin(), order.indices().end()};
}

PROBDP_COMPILED_ONCE std::unique_ptr<Approximator> factor_sparse(
    int size, const std::vector<SparseEntry>& entries) {
  using AsGiven = Eigen::NaturalOrdering<int>;
  using Solver = Eigen::SparseLU<SparseMatrix, AsGiven>;
  return std::make_unique<EigenApproximator<Solver>>(to_matrix(size, entries), [](Solver& solver) {
    solver.isSymmetric(true);
    solver.setPivotThreshold(0);  // an M-matrix needs no pivoting
  });
}

PROBDP_COMPILED_ONCE std::unique_ptr<Approximator> iterate_sparse(
    int size, const std::vector<SparseEntry>& entries, int iterations) {
  using Solver = Eigen::BiCGSTAB<SparseMatrix>;
  return std::make_unique<EigenApproximator<Solver>>(to_matrix(size, entries), [&](Solver& solver) {
    solver.setTolerance(1e-9);
    solver.setMaxIterations(iterations);
  });
}

}  // namespace probdp::detail
// NOLINTEND(misc-definitions-in-headers)
