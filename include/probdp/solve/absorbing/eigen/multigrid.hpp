// Aggregation multigrid, as a preconditioner for Eigen's BiCGSTAB. A cycle smooths the error with a
// sweep each way, and between them corrects it on a smaller chain. Its work is linear in the
// entries, and the number of cycles hardly grows with the size.
#pragma once

#include <deque>

#include "probdp/platform/platform.hpp"
#include "probdp/solve/absorbing/eigen/aggregation.hpp"
#include "probdp/solve/absorbing/eigen/factors.hpp"

namespace probdp::detail {

class Multigrid final : public Approximator {
 public:
  Multigrid(const ChainMatrix& matrix, Monitor& monitor) : monitor_(monitor) {
    add_levels(matrix);
    solver_.preconditioner().owner = this;
    solver_.setMaxIterations(most_iterations);
    solver_.compute(levels_[0].matrix);
  }

  bool solve(std::span<double> x, double share) override {
    constexpr std::size_t vectors_of_bicgstab = 11;
    const Monitor::Hold held(monitor_, vectors_of_bicgstab * x.size_bytes());
    solver_.setTolerance(share);
    const Eigen::VectorXd solution = solver_.solve(as_vector(x));
    as_vector(x) = solution;
    return solution.allFinite() && solver_.error() <= std::max(share, least_progress);
  }

 private:
  /// A solve that has not got the residual down to this share by then is given up.
  static constexpr int most_iterations = 50;
  static constexpr double least_progress = 1e-3;
  /// A correction that is flat on each aggregate falls short of a smooth error (Braess).
  static constexpr double overcorrection = 1.5;

  struct Level {
    RowMatrix matrix;
    std::vector<int> diagonals;  // where each row has its own
    Eigen::VectorXd inverses;    // of those
    Buffer<Local> parents;       // empty on the last level
    int prefetched = 0;          // entries of a row, if its sweeps would wait for memory
    int visits = 1;              // to the next level, in one cycle
    // For the next level.
    Eigen::VectorXd coarse_side;
    Eigen::VectorXd coarse_x;
    Eigen::VectorXd coarse_step;
  };

  /// As Eigen wants one.
  struct Preconditioner {
    Multigrid* owner = nullptr;

    Preconditioner& compute(const auto& /*matrix*/) { return *this; }
    static Eigen::ComputationInfo info() { return Eigen::Success; }
    Eigen::VectorXd solve(const Eigen::VectorXd& side) const {
      Eigen::VectorXd x(side.size());
      prefer_large_pages(x.data(), static_cast<std::size_t>(x.size()) * sizeof(double));
      owner->cycle(0, side, x);
      return x;
    }
  };

  /// The recursion is as deep as there are levels.
  void add_levels(const ChainMatrix& matrix) {
    constexpr std::size_t bytes_per_node = 48;
    held_.set(bytes_ += sparse_bytes(matrix) + bytes_per_node * matrix.graph.size());
    const std::size_t depth = levels_.size();
    Aggregates coarse;
    if (depth != 0 && matrix.graph.size() <= tuning.most_coarsest_nodes) {
      coarsest_ = std::make_unique<BlockFactors>(matrix, monitor_);
    } else {
      coarse = coarsen(matrix, monitor_);
    }
    Level& level = levels_.emplace_back();
    to_sparse(matrix, std::identity(), std::identity()).swap(level.matrix);
    level.inverses = level.matrix.diagonal().cwiseInverse();
    for (const int row : paced(static_cast<int>(level.matrix.rows()))) {
      level.diagonals.push_back(
          static_cast<int>(&level.matrix.coeffRef(row, row) - level.matrix.valuePtr()));
    }
    if (matrix.graph.size() >= Graph::uncached_nodes && matrix.graph.is_scattered())
      level.prefetched = static_cast<int>(level.matrix.nonZeros() / level.matrix.rows()) + 1;
    constexpr double stalled = 0.95;
    if (coarse.graph.size() == 0 || coarse.graph.size() > stalled * matrix.graph.size()) return;
    level.parents = std::move(coarse.parents);
    level.visits = entry_count(coarse.graph) <= coarse_share * entry_count(matrix.graph) ? 2 : 1;
    level.coarse_x.resize(coarse.graph.size());
    level.coarse_side.resize(coarse.graph.size());
    level.coarse_step.resize(coarse.graph.size());
    add_levels(coarse.matrix(matrix.transposed));
  }

  /// Of the entries from `first` to before `last`, times x.
  static double weigh(const RowMatrix& matrix, int first, int last, const Eigen::VectorXd& x) {
    double sum = 0;
    for (int entry = first; entry < last; ++entry)
      sum += matrix.valuePtr()[entry] * x[matrix.innerIndexPtr()[entry]];
    return sum;
  }

  /// For a sweep that is at row i, and goes by `step`. It takes the same number of entries for each
  /// row, since the end of a loop that varies is mispredicted. No row is empty, so they exist.
  static void prefetch_ahead(const Level& level, int i, int step, const Eigen::VectorXd& x) {
    constexpr int rows_ahead = 24;
    const int row = i + rows_ahead * step;
    if (level.prefetched == 0 || row < 0 || row + level.prefetched >= x.size()) return;
    const int* columns = level.matrix.innerIndexPtr() + level.matrix.outerIndexPtr()[row];
    for (int k = 0; k < level.prefetched; ++k) fetch_early(x.data() + columns[k]);
  }

  bool is_solved_exactly(std::size_t depth) const {
    return coarsest_ && depth + 1 == levels_.size();
  }

  /// Makes `x` a rough solution for `side`, whatever it held.
  void cycle(std::size_t depth, const Eigen::VectorXd& side, Eigen::VectorXd& x) {
    if (is_solved_exactly(depth)) {
      x = side;
      coarsest_->solve({x.data(), static_cast<std::size_t>(x.size())}, 0);
      return;
    }
    Level& level = levels_[depth];
    const RowMatrix& matrix = level.matrix;
    const int* begins = matrix.outerIndexPtr();
    const int* diagonals = level.diagonals.data();
    const auto size = static_cast<int>(matrix.rows());
    for (const int i : paced(size)) {
      prefetch_ahead(level, i, 1, x);
      x[i] = (side[i] - weigh(matrix, begins[i], diagonals[i], x)) * level.inverses[i];
    }
    if (!level.parents.empty()) correct(depth, x);
    for (int i = size; i-- > 0;) {
      prefetch_ahead(level, i, -1, x);
      x[i] += (side[i] - weigh(matrix, begins[i], begins[i + 1], x)) * level.inverses[i];
    }
    monitor_.tick(2 * static_cast<std::uint64_t>(matrix.nonZeros()));
  }

  /// After a forward sweep from 0, whose residual comes from the entries past the diagonal alone.
  void correct(std::size_t depth, Eigen::VectorXd& x) {
    Level& level = levels_[depth];
    const int* begins = level.matrix.outerIndexPtr();
    const int* diagonals = level.diagonals.data();
    const Local* parents = level.parents.begin();
    const auto size = static_cast<int>(x.size());
    level.coarse_side.setZero();
    for (const int i : paced(size)) {
      prefetch_ahead(level, i, 1, x);
      if (parents[i] != none)
        level.coarse_side[parents[i]] -= weigh(level.matrix, diagonals[i] + 1, begins[i + 1], x);
    }
    cycle(depth + 1, level.coarse_side, level.coarse_x);
    if (level.visits == 2 && !is_solved_exactly(depth + 1)) {
      level.coarse_side.noalias() -= levels_[depth + 1].matrix * level.coarse_x;
      cycle(depth + 1, level.coarse_side, level.coarse_step);
      level.coarse_x += level.coarse_step;
    }
    for (int i = 0; i < size; ++i) {
      if (parents[i] != none) x[i] += overcorrection * level.coarse_x[parents[i]];
    }
  }

  Monitor& monitor_;
  Monitor::Hold held_{monitor_, 0};
  std::size_t bytes_ = 0;
  std::deque<Level> levels_;
  std::unique_ptr<BlockFactors> coarsest_;  // null if the last level is only smoothed
  Eigen::BiCGSTAB<RowMatrix, Preconditioner> solver_;
};

}  // namespace probdp::detail
