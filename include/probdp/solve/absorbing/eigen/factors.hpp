// LU by dense blocks (the multifrontal method of Duff and Reid). Nodes that have the same later
// neighbours are eliminated together, in a dense matrix of them and those neighbours: a front. What
// is left of it is added to the front of the first neighbour. A dense matrix is one front.
//
// No block needs pivots from another, as the diagonal dominates. Eigen's own sparse LU is slower,
// and cannot be cancelled.
#pragma once

#include <map>

#include "probdp/solve/absorbing/eigen/matrices.hpp"
#include "probdp/solve/absorbing/ordering.hpp"

namespace probdp::detail {

class BlockFactors final : public Approximator {
 public:
  BlockFactors(const ChainMatrix& matrix, Monitor& monitor)
      : monitor_(monitor), transposed_(matrix.transposed) {
    const std::size_t size = matrix.graph.size();
    const Monitor::Hold front_held(monitor, size * size * sizeof(double));
    Front front{std::vector<Local>(size), to_dense(matrix)};
    std::iota(front.places.begin(), front.places.end(), Local{0});
    nodes_ = front.places;
    eliminate(front, size);
  }

  BlockFactors(const ChainMatrix& matrix, const Ordering& ordering, Monitor& monitor)
      : monitor_(monitor), transposed_(matrix.transposed), nodes_(ordering.nodes) {
    constexpr std::size_t bytes_per_node = 48;  // in the ordering, the assembly and a solve
    const Monitor::Hold matrix_held(monitor,
                                    2 * sparse_bytes(matrix) + bytes_per_node * nodes_.size());
    Assembly assembly{to_sparse(
        matrix, [&](Local place) { return ordering.nodes[place]; },
        [&](Local node) { return ordering.places[node]; })};
    // Growing could copy them, and so hold them twice. Room that is not written costs nothing.
    constexpr double numbers_per_fill = 3;  // two triangles, and the zeros of their blocks
    numbers_.reserve(static_cast<std::size_t>(numbers_per_fill * ordering.fill));
    for (Local first = 0; first < nodes_.size();) {
      const Local last = ordering.end_of_block(first);
      Front front = assembly.gather(first, last);
      const Monitor::Hold fronts_held(monitor, assembly.waiting_bytes + 2 * front.bytes());
      eliminate(front, last - first);
      assembly.pass_on(front, last - first);
      first = last;
    }
  }

  bool solve(std::span<double> x, double /*share*/) override {
    ordered_ = as_vector(x)(nodes_);
    for (const Block& block : blocks_) {
      auto own = ordered_.segment(block.first, block.size);
      own_ = part(block, 0, block.size, block.size) * own;
      own = own_;
      later_ = below(block) * own_;
      ordered_(later_places(block)) -= later_;
    }
    for (const Block& block : std::views::reverse(blocks_)) {
      later_ = ordered_(later_places(block));
      ordered_.segment(block.first, block.size).noalias() -= beside(block) * later_;
    }
    as_vector(x)(nodes_) = ordered_;
    monitor_.tick(numbers_.size() / 2);
    return ordered_.allFinite();
  }

 private:
  using Index = Eigen::Index;

  struct Front {
    std::vector<Local> places;  // in order
    Eigen::MatrixXd numbers;

    std::size_t bytes() const { return places.size() * places.size() * sizeof(double); }
  };

  struct Assembly {
    RowMatrix rows;
    ColumnMatrix columns = rows;
    std::multimap<Local, Front> waiting = {};  // by their first places
    std::size_t waiting_bytes = 0;
    std::vector<Index> positions = std::vector<Index>(static_cast<std::size_t>(rows.rows()));

    /// Calls `visit(row, column, number)` on the entries whose earlier place is one of these.
    void for_each_entry(Local first, Local last, auto visit) const {
      for (Local place = first; place < last; ++place) {
        for (RowMatrix::InnerIterator entry(rows, place); entry; ++entry) {
          if (entry.col() >= place) visit(place, static_cast<Local>(entry.col()), entry.value());
        }
        for (ColumnMatrix::InnerIterator entry(columns, place); entry; ++entry) {
          if (entry.row() > place) visit(static_cast<Local>(entry.row()), place, entry.value());
        }
      }
    }

    Front gather(Local first, Local last) {
      const std::ranges::subrange children(waiting.begin(), waiting.lower_bound(last));
      Front front;
      std::vector<Local>& places = front.places;
      for_each_entry(first, last,
                     [&](Local i, Local j, double /*x*/) { places.push_back(std::max(i, j)); });
      for (const auto& [place, child] : children)
        places.insert(places.end(), child.places.begin(), child.places.end());
      std::ranges::sort(places);
      places.erase(std::ranges::unique(places).begin(), places.end());
      for (Index i = 0; const Local place : places) positions[place] = i++;

      front.numbers.setZero(std::ssize(places), std::ssize(places));
      for_each_entry(first, last, [&](Local i, Local j, double x) {
        front.numbers(positions[i], positions[j]) = x;
      });
      for (const auto& [place, child] : children) {
        const double* number = child.numbers.data();
        for (const Local j : child.places) {
          for (const Local i : child.places) front.numbers(positions[i], positions[j]) += *number++;
        }
        waiting_bytes -= child.bytes();
      }
      waiting.erase(children.begin(), children.end());
      return front;
    }

    /// What is left of a front once so many of its places are eliminated.
    void pass_on(const Front& front, Local eliminated) {
      const Index left = std::ssize(front.places) - eliminated;
      if (left == 0) return;
      Front rest{{front.places.end() - left, front.places.end()},
                 front.numbers.bottomRightCorner(left, left)};
      waiting_bytes += rest.bytes();
      waiting.emplace(front.places[eliminated], std::move(rest));
    }
  };

  /// Neighbouring places that were eliminated at once. Its numbers are the inverse of its square,
  /// the columns below that, and the rows beside it times the inverse.
  struct Block {
    Local first;
    Local size;
    Local later;  // how many places its front has after it
    std::size_t first_place;
    std::size_t first_number;
  };
  using Part = Eigen::Map<Eigen::MatrixXd>;

  Part part(const Block& block, std::size_t offset, Local rows, Local columns) const {
    return {numbers_.begin() + block.first_number + offset, rows, columns};
  }
  Part below(const Block& block) const {
    return part(block, std::size_t{block.size} * block.size, block.later, block.size);
  }
  Part beside(const Block& block) const {
    return part(block, std::size_t{block.size} * (block.size + block.later), block.size,
                block.later);
  }
  std::span<const Local> later_places(const Block& block) const {
    return {places_.begin() + block.first_place, block.later};
  }

  /// The first `count` places of a front.
  void eliminate(Front& front, std::size_t count) {
    constexpr std::size_t widest_block = 64;
    const std::size_t first_place = places_.size();
    for (const Local place : front.places) places_.push_back(place);
    for (std::size_t done = 0; done < count;) {
      const std::size_t size = std::min(widest_block, count - done);
      const std::size_t later = front.places.size() - done - size;
      blocks_.push_back({front.places[done], static_cast<Local>(size), static_cast<Local>(later),
                         first_place + done + size, numbers_.size()});
      numbers_.resize(numbers_.size() + size * (size + 2 * later));
      held_.set(numbers_.bytes() + places_.bytes() + blocks_.bytes());
      eliminate(blocks_.back(), front.numbers);
      done += size;
    }
  }

  /// The block's front is the bottom right corner of `all`.
  void eliminate(const Block& block, Eigen::MatrixXd& all) {
    const Index at = all.rows() - block.size - block.later;
    const auto square = all.block(at, at, block.size, block.size);
    Part inverse = part(block, 0, block.size, block.size);
    // Where columns are dominated, Eigen exchanges no rows, and small entries keep their digits.
    if (transposed_) {
      inverse = lu_.compute(square).inverse();
    } else {
      inverse = lu_.compute(square.transpose()).inverse();
      inverse.transposeInPlace();
    }
    below(block) = all.block(at + block.size, at, block.later, block.size);
    beside(block).noalias() = inverse * all.block(at, at + block.size, block.size, block.later);
    constexpr Index columns_between_ticks = 1024;
    for (Index first = 0; std::cmp_less(first, block.later); first += columns_between_ticks) {
      const Index count = std::min(columns_between_ticks, block.later - first);
      all.bottomRightCorner(block.later, block.later).middleCols(first, count).noalias() -=
          below(block) * beside(block).middleCols(first, count);
      monitor_.tick(static_cast<std::uint64_t>(count * block.later * block.size) /
                    dense_products_per_unit_of_work);
    }
  }

  Monitor& monitor_;
  Monitor::Hold held_{monitor_, 0};
  bool transposed_;
  std::vector<Local> nodes_;  // by place
  Buffer<Block> blocks_;
  Buffer<Local> places_;
  Buffer<double> numbers_;

  Eigen::PartialPivLU<Eigen::MatrixXd> lu_;
  Eigen::VectorXd ordered_;
  Eigen::VectorXd own_;
  Eigen::VectorXd later_;
};

}  // namespace probdp::detail
