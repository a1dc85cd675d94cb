// Eigen, and a chain's matrix in its types.
#pragma once

// Eigen's threads would make results depend on their number.
#ifndef EIGEN_DONT_PARALLELIZE
#define EIGEN_DONT_PARALLELIZE
#endif

#if __has_include(<Eigen/Sparse>)
#include <Eigen/IterativeLinearSolvers>
#include <Eigen/LU>
#else
#include <eigen3/Eigen/IterativeLinearSolvers>
#include <eigen3/Eigen/LU>
#endif

#include "probdp/solve/absorbing/eigen.hpp"

namespace probdp::detail {

using RowMatrix = Eigen::SparseMatrix<double, Eigen::RowMajor>;
using ColumnMatrix = Eigen::SparseMatrix<double>;

inline double outflow_of(const ChainMatrix& matrix, Local node) {
  double sum = matrix.exits[node];
  for (const Local entry : matrix.graph.entries(node)) sum += matrix.weights[entry];
  return sum;
}

inline std::size_t sparse_bytes(const ChainMatrix& matrix) {
  return (matrix.weights.size() + 2 * matrix.exits.size()) * (sizeof(double) + sizeof(int));
}

/// Row and column i are for node `node_at(i)`, and `place_of` is the inverse of that.
RowMatrix to_sparse(const ChainMatrix& matrix, auto node_at, auto place_of) {
  const Local size = matrix.graph.size();
  if (matrix.weights.size() + size > std::numeric_limits<int>::max())
    throw LimitError("a cycle has over 2^31 transitions; make the model smaller");
  RowMatrix rows(size, size);
  rows.reserve(static_cast<Eigen::Index>(matrix.weights.size() + size));
  std::vector<std::pair<Local, double>> row;
  for (const Local place : matrix.graph.nodes()) {
    const Local node = node_at(place);
    row.assign(1, {place, outflow_of(matrix, node)});
    for (const Local entry : matrix.graph.entries(node))
      row.emplace_back(place_of(matrix.graph.targets[entry]), -matrix.weights[entry]);
    std::ranges::sort(row);
    rows.startVec(place);
    for (auto entry = row.begin(); entry != row.end();) {
      const Local column = entry->first;
      double& sum = rows.insertBack(place, column);
      for (; entry != row.end() && entry->first == column; ++entry) sum += entry->second;
    }
  }
  rows.finalize();
  if (matrix.transposed) RowMatrix(rows.transpose()).swap(rows);
  return rows;
}

inline Eigen::MatrixXd to_dense(const ChainMatrix& matrix) {
  Eigen::MatrixXd all = Eigen::MatrixXd::Zero(matrix.graph.size(), matrix.graph.size());
  for (const Local node : matrix.graph.nodes()) {
    all(node, node) = outflow_of(matrix, node);
    for (const Local entry : matrix.graph.entries(node))
      all(matrix.graph.targets[entry], node) -= matrix.weights[entry];
  }
  if (!matrix.transposed) all.transposeInPlace();
  return all;
}

inline Eigen::Map<Eigen::VectorXd> as_vector(std::span<double> x) {
  return {x.data(), std::ssize(x)};
}

}  // namespace probdp::detail
