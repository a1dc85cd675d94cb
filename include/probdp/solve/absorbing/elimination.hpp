// Sparse elimination without subtraction (Grassmann, Taksar and Heyman), in any arithmetic: a pivot
// is the sum of the weights that still leave its node.
//
// In floating point its error does not depend on the conditioning. By the matrix-tree theorem each
// entry of the inverse is a ratio of two polynomials with positive coefficients, both of degree at
// most 1 in each row. So changing the weights of r rows by e roundings each changes the solution by
// at most 2 r e roundings. Eliminating a node is exact but for such a change to the rows it
// updates.
#pragma once

#include "probdp/solve/absorbing/ordering.hpp"
#include "probdp/solve/absorbing/system.hpp"

namespace probdp::detail {

/// Keeps its storage from one matrix to the next.
template <class Arithmetic>
class Elimination {
 public:
  using Value = typename Arithmetic::Value;

  Elimination(const Arithmetic& arithmetic, Monitor& monitor) : in_(arithmetic), monitor_(monitor) {}

  /// In the order of the nodes, unless that costs more than `orderings` allows. Throws NoInverse on
  /// a pivot that is zero modulo the prime, and NeedsPrecision on underflow.
  bool factor_if_thin(const Matrix<Arithmetic>& matrix, const Strategy& strategy, Orderings& orderings) {
    const double budget = orderings.plain_budget();
    orderings.plain_failed = true;
    orderings.plain_failed = !factor(matrix, strategy, nullptr, budget);
    return !orderings.plain_failed;
  }

  /// In that order or else in a sparse one.
  void factor(const Matrix<Arithmetic>& matrix, const Strategy& strategy, Orderings& orderings) {
    if (factor_if_thin(matrix, strategy, orderings)) return;
    const Ordering& ordering = orderings.sparse();
    monitor_.foresee(ordering.work);
    factor(matrix, strategy, &ordering, std::numeric_limits<double>::infinity());
  }

  /// Replaces the right side with the solution.
  void solve(Vector<Arithmetic>& x, Direction direction) {
    if (ordering_ == nullptr) return solve_in_order(x, direction);
    for (Local place = 0; place < size_; ++place) row_[place] = std::move(x[ordering_->nodes[place]]);
    solve_in_order(row_, direction);
    for (Local place = 0; place < size_; ++place) x[ordering_->nodes[place]] = std::exchange(row_[place], {});
  }

  /// The error of any solution, in roundings of the solution for the sizes of the right side.
  Roundings roundings() const {
    constexpr double per_node = 3;  // in a solve, beside one for each entry
    return roundings_ + Roundings(static_cast<double>(entries()) + per_node * size_);
  }
  std::size_t entries() const { return lower_.entries.size() + upper_.entries.size() + pivots_.size(); }

 private:
  static constexpr bool rounds = FloatArithmetic<Arithmetic>;
  /// Fractions divide as cheaply as they multiply.
  static constexpr bool inverts_pivots = !std::same_as<Arithmetic, Fractions>;

  struct Term {
    Local place;
    Value weight;
  };
  struct Triangle {
    Stack<Local> ends;
    Stack<Term> entries;

    std::span<const Term> row(Local place) const {
      return std::span(entries).subspan(0, ends[place]).subspan(place == 0 ? 0 : ends[place - 1]);
    }
    void close_row() { ends.push_back(static_cast<Local>(entries.size())); }
    void clear() {
      ends.clear();
      entries.clear();
    }
  };

  /// False if it takes more than `budget` multiplications. With no ordering, nodes keep theirs.
  bool factor(const Matrix<Arithmetic>& matrix, const Strategy& strategy, const Ordering* ordering,
              double budget) {
    begin(matrix.size(), ordering);
    std::uint64_t work = 0;
    for (Local place = 0; place < size_; ++place) {
      const Local node = ordering == nullptr ? place : ordering->nodes[place];
      const std::uint64_t taken = eliminate_row(matrix, row_of(strategy, node), place);
      monitor_.tick(taken, [&] { return entries() * (sizeof(Term) + in_.heap_bytes({})); });
      work += taken;
      if (static_cast<double>(work) > budget) return false;
    }
    return true;
  }

  void begin(Local size, const Ordering* ordering) {
    if (std::exchange(in_row_, false)) {  // the last matrix ended in an exception
      row_.clear();
      present_.clear();
      earlier_.clear();
      later_.clear();
    }
    if (row_.size() < size) row_.resize(size);
    if (present_.size() < size) present_.resize(size);
    size_ = size;
    ordering_ = ordering;
    lower_.clear();
    upper_.clear();
    pivots_.clear();
    exits_.clear();
    roundings_ = {};
  }

  /// The entry of the row in hand, which is that of `current`.
  Value& at(Local place, Local current) {
    if (!present_[place].is) {
      present_[place].is = true;
      (place < current ? earlier_ : later_).push_back(place);
      if (place < current && earlier_.size() > 1) std::ranges::push_heap(earlier_, std::greater());
    }
    return row_[place];
  }

  Value take(Local place) {
    present_[place].is = false;
    Value x = std::exchange(row_[place], {});
    finish(x);
    return x;
  }

  Local take_earliest() {
    if (earlier_.size() > 1) std::ranges::pop_heap(earlier_, std::greater());
    const Local place = earlier_.back();
    earlier_.pop_back();
    return place;
  }

  /// For a factor that is positive. Underflow would void the proof.
  void finish(Value& x) const {
    if constexpr (rounds) {
      if (!in_.is_normal(x)) throw NeedsPrecision();
    }
    in_.settle(x);
  }

  /// Counts a change to one row.
  void count([[maybe_unused]] Roundings change) {
    if constexpr (rounds) roundings_ += 2 * change;
  }
  /// Of a pivot's sum and inverse, a share, a product and an addition.
  Roundings step_roundings(Local pivot) const { return Roundings(upper_.row(pivot).size() + 4); }

  std::uint64_t eliminate_row(const Matrix<Arithmetic>& matrix, Local row, Local current) {
    in_row_ = true;
    for (const Local entry : matrix.entries(row)) {
      const Local target = matrix.targets[entry];
      in_.add(at(ordering_ == nullptr ? target : ordering_->places[target], current), matrix.weights[entry]);
    }
    count(matrix.roundings + Roundings(matrix.successors(row).size()));
    Value exit = matrix.exits[row];
    bool leaves = !in_.is_zero(exit);
    std::uint64_t work = 1;
    while (!earlier_.empty()) {
      const Local k = take_earliest();
      Value share = take(k);
      divide(share, k);
      finish(share);
      for (const Term& term : upper_.row(k)) {
        // A way back to this node is a self-loop.
        if (term.place != current) in_.add_product(at(term.place, current), share, term.weight);
      }
      in_.add_product(exit, share, exits_[k]);
      leaves = leaves || !in_.is_zero(exits_[k]);
      work += upper_.row(k).size() + 1;
      count(step_roundings(k));
      lower_.entries.push_back({k, std::move(share)});
    }
    if (leaves) finish(exit);
    close_row(std::move(exit), current);
    in_row_ = false;
    return work;
  }

  void close_row(Value exit, Local current) {
    Value pivot = exit;
    for (const Local place : later_) {
      Value weight = take(place);
      in_.add(pivot, weight);
      upper_.entries.push_back({place, std::move(weight)});
    }
    later_.clear();
    lower_.close_row();
    upper_.close_row();
    finish(pivot);  // it is 0 if rounding led policy iteration to a policy that never leaves
    if constexpr (rounds) {
      pivot = Value(1.0) / pivot;
    } else if constexpr (inverts_pivots) {
      pivot = in_.inverse(pivot);
    }
    count(step_roundings(current));
    pivots_.push_back(std::move(pivot));
    exits_.push_back(std::move(exit));
  }

  void divide(Value& x, Local pivot) const {
    if constexpr (rounds) {
      x = x * pivots_[pivot];
    } else if constexpr (inverts_pivots) {
      x = product(in_, x, pivots_[pivot]);
    } else {
      in_.divide(x, pivots_[pivot]);
    }
  }

  void gather(const Triangle& triangle, Local place, Vector<Arithmetic>& x) const {
    Value sum = std::move(x[place]);
    for (const Term& term : triangle.row(place)) in_.add_product(sum, term.weight, x[term.place]);
    x[place] = std::move(sum);
  }

  void scatter(const Triangle& triangle, Local place, Vector<Arithmetic>& x) const {
    in_.settle(x[place]);
    for (const Term& term : triangle.row(place)) in_.add_product(x[term.place], term.weight, x[place]);
  }

  void solve_in_order(Vector<Arithmetic>& x, Direction direction) const {
    if (direction == Direction::visits) {
      for (Local place = 0; place < size_; ++place) {
        divide(x[place], place);
        scatter(upper_, place, x);
      }
      for (Local place = size_; place-- > 0;) scatter(lower_, place, x);
      return;
    }
    for (Local place = 0; place < size_; ++place) {
      gather(lower_, place, x);
      in_.settle(x[place]);
    }
    for (Local place = size_; place-- > 0;) {
      gather(upper_, place, x);
      divide(x[place], place);
      in_.settle(x[place]);
    }
  }

  const Arithmetic& in_;
  Monitor& monitor_;
  Local size_ = 0;
  const Ordering* ordering_ = nullptr;
  Triangle lower_;
  Triangle upper_;
  Stack<Value> pivots_;  // or their inverses
  Stack<Value> exits_;
  Roundings roundings_;

  // The row in hand. Between rows it is all zeros.
  struct Presence {
    bool is = false;
  };
  Vector<Arithmetic> row_;
  std::vector<Presence> present_;
  Buffer<Local> earlier_;  // a heap of its places before the diagonal
  Buffer<Local> later_;
  bool in_row_ = false;
};

}  // namespace probdp::detail
