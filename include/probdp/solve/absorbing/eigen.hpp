// What probdp builds on Eigen, behind declarations so that it is compiled once.
#pragma once

#include <memory>

#include "probdp/graph/graph.hpp"
#include "probdp/solve/monitor.hpp"

namespace probdp::detail {

/// The nodes in an order of elimination that keeps fill-in low (approximate minimum degree).
std::vector<Local> sparse_order(const Graph& graph);

/// The matrix of a system with no choices, in doubles. Its diagonal is the outflow of each row, and
/// its other entries are the weights, negated.
struct ChainMatrix {
  const Graph& graph;
  std::span<const double> weights;
  std::span<const double> exits;
  bool transposed = false;
};

/// Solves a linear system in doubles, with no promise of accuracy. It keeps nothing of the matrix
/// that it was made from, and holds its memory against the monitor's limit.
class Approximator {
 public:
  Approximator() = default;
  Approximator(const Approximator&) = delete;
  Approximator& operator=(const Approximator&) = delete;
  virtual ~Approximator() = default;

  /// Replaces the right side with the solution. If it iterates, it aims to leave this `share` of
  /// the right side. False if it failed.
  virtual bool solve(std::span<double> x, double share) = 0;
};

struct Ordering;

/// LU in that order, on dense blocks.
std::unique_ptr<Approximator> factor_sparse(const ChainMatrix& matrix, const Ordering& ordering,
                                            Monitor& monitor);
std::unique_ptr<Approximator> factor_dense(const ChainMatrix& matrix, Monitor& monitor);
/// BiCGSTAB, preconditioned by aggregation multigrid.
std::unique_ptr<Approximator> set_up_multigrid(const ChainMatrix& matrix, Monitor& monitor);

}  // namespace probdp::detail
