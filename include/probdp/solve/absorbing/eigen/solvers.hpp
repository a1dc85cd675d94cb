// The definitions for eigen.hpp.
#pragma once

#include "probdp/solve/absorbing/eigen/multigrid.hpp"

#if __has_include(<Eigen/Sparse>)
#include <Eigen/OrderingMethods>
#else
#include <eigen3/Eigen/OrderingMethods>
#endif

// NOLINTBEGIN(misc-definitions-in-headers): inline, or included by one file of the library
namespace probdp::detail {

PROBDP_COMPILED_ONCE std::vector<Local> sparse_order(const Graph& graph) {
  const auto size = static_cast<int>(graph.size());
  ColumnMatrix pattern(size, size);
  {
    std::vector<Eigen::Triplet<double>> entries;
    entries.reserve(graph.targets.size() + graph.size());
    for (const Local node : graph.nodes()) {
      const auto row = static_cast<int>(node);
      entries.emplace_back(row, row, 1);
      for (auto [entry, end] = graph.all_entries(node); entry < end; ++entry)
        entries.emplace_back(row, static_cast<int>(graph.targets[entry]), 1);
    }
    pattern.setFromTriplets(entries.begin(), entries.end());
  }
  Eigen::PermutationMatrix<Eigen::Dynamic, Eigen::Dynamic, int> order;
  Eigen::AMDOrdering<int>()(pattern, order);
  return {order.indices().begin(), order.indices().end()};
}

PROBDP_COMPILED_ONCE std::unique_ptr<Approximator> factor_sparse(const ChainMatrix& matrix,
                                                                 const Ordering& ordering,
                                                                 Monitor& monitor) {
  return std::make_unique<BlockFactors>(matrix, ordering, monitor);
}

PROBDP_COMPILED_ONCE std::unique_ptr<Approximator> factor_dense(const ChainMatrix& matrix,
                                                                Monitor& monitor) {
  return std::make_unique<BlockFactors>(matrix, monitor);
}

PROBDP_COMPILED_ONCE std::unique_ptr<Approximator> set_up_multigrid(const ChainMatrix& matrix,
                                                                    Monitor& monitor) {
  return std::make_unique<Multigrid>(matrix, monitor);
}

}  // namespace probdp::detail
// NOLINTEND(misc-definitions-in-headers)
