// In what order to eliminate the nodes of a graph, and what that will cost.
#pragma once

#include "probdp/solve/absorbing/eigen.hpp"
#include "probdp/source/tuning.hpp"

namespace probdp::detail {

/// In a product of dense matrices, which runs in vectors.
inline constexpr int dense_products_per_unit_of_work = 8;

struct Ordering {
  std::vector<Local> nodes;    // first to last
  std::vector<Local> places;   // the inverse
  std::vector<Local> parents;  // by place: the first later one that it is joined to by then
  std::vector<Local> degrees;  // by place: how many there are
  double fill = 0;             // entries in one triangular factor, at most
  double work = 0;             // multiplications, at most

  explicit Ordering(std::vector<Local> order);

  /// Minimum degree, with the cost from the elimination tree of the symmetrised graph. Counting
  /// stops at a fill that no memory would hold.
  static Ordering sparse(const Graph& graph, Monitor& monitor);

  /// One past the places from `first` on that have nearly the same later neighbours.
  Local end_of_block(Local first) const;

 private:
  /// Row p lists the places before p that share an edge with it.
  Graph earlier_neighbours(const Graph& graph) const;
};

/// The largest level of a breadth-first search: a quick guess at the separators that elimination
/// would turn into dense blocks.
std::size_t breadth(const Graph& graph);

/// The orderings of one graph, each found when first needed and kept across its policies.
class Orderings {
 public:
  explicit Orderings(const Graph& graph) : graph_(graph) {}

  /// For when the graph has changed.
  void reset() {
    sparse_.reset();
    plain_failed = false;
  }

  /// Nodes are numbered as the search finished them, which suits lines, rings and restarts. That
  /// order is worth trying until it has cost this much once.
  double plain_budget() const {
    if (sparse_ || plain_failed) return 0;
    return tuning.elimination_effort * (6.0 * static_cast<double>(graph_.targets.size()) + 3e4);
  }
  bool plain_failed = false;

  const Ordering& sparse(Monitor& monitor) {
    if (!sparse_) sparse_ = Ordering::sparse(graph_, monitor);
    return *sparse_;
  }

 private:
  const Graph& graph_;

  std::optional<Ordering> sparse_;
};

}  // namespace probdp::detail
