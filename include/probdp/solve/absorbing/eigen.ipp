#pragma once

#include "probdp/number/build.hpp"
#include "probdp/solve/absorbing/eigen/multigrid.hpp"
#include "probdp/solve/cancellable.hpp"

#if __has_include(<Eigen/Sparse>)
#include <Eigen/OrderingMethods>
#else
#include <eigen3/Eigen/OrderingMethods>
#endif

namespace probdp::detail {

PROBDP_COMPILED_ONCE std::vector<Local> sparse_order(const Graph& graph) {
  std::vector<Eigen::Triplet<double>> entries;
  entries.reserve(graph.targets.size() + graph.size());
  for (const Local node : graph.nodes()) {
    const auto row = static_cast<int>(node);
    entries.emplace_back(row, row, 1);
    for (auto [entry, end] = graph.all_entries(node); entry < end; ++entry)
      entries.emplace_back(row, static_cast<int>(graph.targets[entry]), 1);
  }
  const bool is_long = entries.size() > tuning.most_entries_ordered_at_once;
  auto find_order = [size = graph.size(), entries = std::move(entries)]() mutable {
    ColumnMatrix pattern(size, size);
    pattern.setFromTriplets(entries.begin(), entries.end());
    std::vector<Eigen::Triplet<double>>().swap(entries);
    Eigen::PermutationMatrix<Eigen::Dynamic, Eigen::Dynamic, int> order;
    Eigen::AMDOrdering<int>()(pattern, order);
    return std::vector<Local>(order.indices().begin(), order.indices().end());
  };
  return is_long ? run_cancellably(std::move(find_order)) : find_order();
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
