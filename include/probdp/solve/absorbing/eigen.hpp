// What probdp takes from Eigen, behind declarations so that it is compiled once.
#pragma once

#include <memory>

#include "probdp/graph/graph.hpp"
#include "probdp/number/build.hpp"

namespace probdp::detail {

/// The nodes in an order of elimination that keeps fill-in low (approximate minimum degree).
PROBDP_COMPILED_ONCE std::vector<Local> sparse_order(const Graph& graph);

/// A matrix in doubles, as a list of entries; repeats add up.
struct SparseEntry {
  int at_row;
  int at_col;
  double number;

  int row() const { return at_row; }
  int col() const { return at_col; }
  double value() const { return number; }
};

/// Solves a linear system in doubles, with no promise of accuracy.
class Approximator {
 public:
  Approximator() = default;
  Approximator(const Approximator&) = delete;
  Approximator& operator=(const Approximator&) = delete;
  virtual ~Approximator() = default;

  /// Replaces the right side with the solution. False if it failed.
  virtual bool solve(std::vector<double>& x) = 0;
};

/// Supernodal LU in the order given, pivoting on the diagonal.
PROBDP_COMPILED_ONCE std::unique_ptr<Approximator> factor_sparse(
    int size, const std::vector<SparseEntry>& entries);

/// BiCGSTAB, with at most `iterations` for each solve.
PROBDP_COMPILED_ONCE std::unique_ptr<Approximator> iterate_sparse(
    int size, const std::vector<SparseEntry>& entries, int iterations);

}  // namespace probdp::detail

#ifndef PROBDP_PREBUILT
#include "probdp/solve/absorbing/eigen_solvers.hpp"
#endif
