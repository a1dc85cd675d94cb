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

  Elimination(const Arithmetic& arithmetic, Monitor& monitor)
      : in_(arithmetic), monitor_(monitor) {}

  /// In the order of the nodes, unless that costs more than `orderings` allows. Throws NoInverse on
  /// a pivot that is zero modulo the prime, and NeedsPrecision on one that underflows.
  bool factor_if_thin(const Matrix<Arithmetic>& matrix, const Strategy& strategy,
                      Orderings& orderings) {
    if (holds_factors_of(matrix)) {
      note_method(Method::shared_factors);
      orderings.plain_failed = false;
      return true;
    }
    const double budget = orderings.plain_budget();
    orderings.plain_failed = true;  // and stays so if factoring throws
    if (!factor(matrix, strategy, nullptr, budget)) return false;
    orderings.plain_failed = false;
    if (is_worth_remembering(matrix)) factored_ = matrix;
    return true;
  }

  /// In that order or else in a sparse one.
  void factor(const Matrix<Arithmetic>& matrix, const Strategy& strategy, Orderings& orderings) {
    if (factor_if_thin(matrix, strategy, orderings)) return;
    const Ordering& ordering = orderings.sparse(monitor_);
    monitor_.foresee(ordering.work);
    factor(matrix, strategy, &ordering, std::numeric_limits<double>::infinity());
  }

  /// Gives back the memory of factors that are of no more use.
  void release() {
    lower_ = {};
    upper_ = {};
    pivots_ = {};
    exits_ = {};
    row_ = {};
    factored_.clear();
    held_.set(0);
  }

  /// Replaces the right side with the solution.
  void solve(Vector<Arithmetic>& x, Direction direction) {
    if (ordering_ == nullptr) return solve_in_order(x, direction);
    ordered_.resize(size_);
    for (const Local place : paced(size_)) ordered_[place] = std::move(x[ordering_->nodes[place]]);
    solve_in_order(ordered_, direction);
    for (const Local place : paced(size_)) x[ordering_->nodes[place]] = std::move(ordered_[place]);
  }

  /// The error of any solution, in roundings of the solution for the sizes of the right side.
  Roundings roundings() const {
    constexpr double per_node = 3;  // in a solve, beside one for each entry
    return roundings_ + Roundings(static_cast<double>(entries()) + per_node * size_);
  }
  /// If so, `roundings` does not hold.
  bool has_underflowed() const { return has_underflowed_; }
  std::size_t entries() const {
    return lower_.entries.size() + upper_.entries.size() + pivots_.size();
  }

 private:
  static constexpr bool rounds = FloatArithmetic<Arithmetic>;
  static constexpr std::uint64_t work_between_checks = 1024;
  /// Fractions divide as cheaply as they multiply.
  static constexpr bool inverts_pivots = !std::same_as<Arithmetic, Fractions>;

  struct Term {
    Local place;
    Value weight;
  };
  /// Of the row in hand. It may be there and yet have underflowed.
  struct Exit {
    Value weight;
    bool is_there = false;
  };
  struct Triangle {
    Buffer<Local> begins{0};
    Stack<Term> entries;

    std::span<const Term> row(Local place) const {
      return {entries.begin() + begins[place], entries.begin() + begins[place + 1]};
    }
    /// Of the row in hand, which is that of `current`.
    std::span<Term> open_row(Local current) {
      return {entries.begin() + begins[current], entries.end()};
    }
    void close_row(Local current) { begins[current + 1] = static_cast<Local>(entries.size()); }
    void begin(Local rows) {
      begins.resize(rows + 1);
      entries.clear();
    }
  };

  /// The components of a model that looks the same everywhere have one matrix, and share factors.
  static bool is_worth_remembering(const Matrix<Arithmetic>& matrix) {
    return Matrix<Arithmetic>::compares_quickly && !matrix.has_choices() &&
           matrix.size() >= tuning.least_remembered_component &&
           matrix.size() <= tuning.large_component;
  }
  bool holds_factors_of(const Matrix<Arithmetic>& matrix) const {
    return factored_.size() != 0 && !matrix.has_choices() && factored_.has_rows_of(matrix);
  }

  /// False if it takes more than `budget` multiplications. With no ordering, nodes keep theirs.
  [[gnu::flatten, gnu::noinline]] bool factor(const Matrix<Arithmetic>& matrix,
                                              const Strategy& strategy, const Ordering* ordering,
                                              double budget) {
    begin(matrix.size(), ordering);
    std::uint64_t work = 0;
    for (Local place = 0; place < size_; ++place) {
      const Local row = row_of(strategy, ordering == nullptr ? place : ordering->nodes[place]);
      work += ordering == nullptr && is_short(matrix, row, place)
                  ? eliminate_short_row(matrix, row, place)
                  : eliminate_row(matrix, row, place);
      if (work > work_between_checks && !spend(std::exchange(work, 0), budget)) return false;
    }
    return spend(work, budget);
  }

  [[gnu::noinline]] bool spend(std::uint64_t work, double& budget) {
    held_.set((entries() + 2 * size_) * (sizeof(Term) + in_.heap_bytes({})));
    monitor_.tick(work);
    budget -= static_cast<double>(work);
    return budget >= 0;
  }

  void begin(Local size, const Ordering* ordering) {
    if (std::exchange(in_row_, false)) {  // the last matrix ended in an exception
      row_.clear();
      present_.clear();
      earlier_.clear();
      later_.clear();
    }

    factored_.clear();
    size_ = size;
    ordering_ = ordering;
    lower_.begin(size);
    upper_.begin(size);
    pivots_.resize(size);
    exits_.resize(size);
    roundings_ = {};
    has_underflowed_ = false;
  }

  /// The entry of the row in hand, which is that of `current`.
  Tally<Arithmetic>& at(Local place, Local current) {
    if (!present_[place]) [[unlikely]] {
      present_[place] = true;
      (place < current ? earlier_ : later_).push_back(place);
      if (place < current && earlier_.size() > 1) std::ranges::push_heap(earlier_, std::greater());
    }
    return row_[place];
  }

  Value take(Local place) {
    present_[place] = false;
    return row_[place].take(in_);
  }

  Local take_earliest() {
    if (earlier_.size() > 1) std::ranges::pop_heap(earlier_, std::greater());
    const Local place = earlier_.back();
    earlier_.pop_back();
    return place;
  }

  /// For a factor that is positive. Underflow voids the proof, but seldom changes the solution.
  void finish(Value& x) {
    if constexpr (rounds) {
      if (!in_.is_normal(x)) [[unlikely]] {
        if (!(x < 1.0)) throw NeedsPrecision();
        x = 0.0;
        has_underflowed_ = true;
      }
    }
    in_.settle(x);
  }

  /// Counts a change to one row.
  void count([[maybe_unused]] Roundings change) {
    if constexpr (rounds) roundings_ += 2 * change;
  }
  /// Of a pivot's sum and inverse, a share, a product and an addition.
  Roundings step_roundings(Local pivot) const { return Roundings(upper_.row(pivot).size() + 4); }

  /// Whether each earlier node that the row leads to has at most one entry left, for a node that is
  /// not earlier. So it is along a line or a ring, and on the way to a restart.
  bool is_short(const Matrix<Arithmetic>& matrix, Local row, Local current) const {
    constexpr std::size_t few_entries = 16;
    const auto ends_there = [&](Local k) {
      return k > current || upper_.row(k).empty() ||
             (upper_.row(k).size() == 1 && upper_.row(k)[0].place >= current);
    };
    for (const Local k : matrix.successors(row)) {
      if (!ends_there(k)) return false;
    }
    return matrix.successors(row).size() <= few_entries;
  }

  /// The same as `eliminate_row`, with no workspace.
  std::uint64_t eliminate_short_row(const Matrix<Arithmetic>& matrix, Local row, Local current) {
    const auto add_later = [&](Local place, Value weight) {
      for (Term& term : upper_.open_row(current)) {
        if (term.place == place) return in_.add(term.weight, weight);
      }
      upper_.entries.push_back({place, std::move(weight)});
    };
    const auto add_product = [&](Local place, const Value& a, const Value& b) {
      add_later(place, multiplied(a, b));
    };
    Exit exit{matrix.exits[row]};
    for (const Local entry : matrix.entries(row)) {
      const Local k = matrix.targets[entry];
      k > current ? add_later(k, matrix.weights[entry])
                  : substitute(k, matrix.weights[entry], current, exit, add_product);
    }
    count(matrix.roundings + Roundings(matrix.successors(row).size()));
    close_row(std::move(exit), current);
    return 2 * matrix.successors(row).size() + 1;
  }

  /// Replaces an entry for the earlier node k with that node's row, through `add_product(place, a,
  /// b)`.
  void substitute(Local k, Value share, Local current, Exit& exit, auto add_product) {
    divide(share, k);
    finish(share);
    for (const Term& term : upper_.row(k)) {
      // A way back to this node is a self-loop.
      if (term.place != current) add_product(term.place, share, term.weight);
    }
    in_.add_product(exit.weight, share, exits_[k]);
    exit.is_there = exit.is_there || !in_.is_zero(exits_[k]);
    count(step_roundings(k));
    lower_.entries.push_back({k, std::move(share)});
  }

  Value multiplied(const Value& a, const Value& b) const {
    if constexpr (rounds) {
      return a * b;
    } else {
      return product(in_, a, b);
    }
  }

  [[gnu::noinline, gnu::flatten]] std::uint64_t eliminate_row(const Matrix<Arithmetic>& matrix,
                                                              Local row, Local current) {
    if (row_.size() < size_) row_.resize(size_);
    if (present_.size() < size_) present_.resize(size_);
    in_row_ = true;
    for (const Local entry : matrix.entries(row)) {
      const Local target = matrix.targets[entry];
      at(ordering_ == nullptr ? target : ordering_->places[target], current)
          .add(in_, matrix.weights[entry]);
    }
    count(matrix.roundings + Roundings(matrix.successors(row).size()));
    Exit exit{matrix.exits[row]};
    std::uint64_t work = 1;
    while (!earlier_.empty()) {
      const Local k = take_earliest();
      Value weight = take(k);
      finish(weight);
      substitute(k, std::move(weight), current, exit,
                 [&](Local place, const Value& a, const Value& b) {
                   at(place, current).add_product(in_, a, b);
                 });
      work += upper_.row(k).size() + 1;
    }
    for (const Local place : later_) upper_.entries.push_back({place, take(place)});
    later_.clear();
    in_row_ = false;
    close_row(std::move(exit), current);
    return work;
  }

  void close_row(Exit exit, Local current) {
    if (exit.is_there || !in_.is_zero(exit.weight)) finish(exit.weight);
    Value pivot = exit.weight;
    for (Term& term : upper_.open_row(current)) {
      finish(term.weight);
      in_.add(pivot, term.weight);
    }
    lower_.close_row(current);
    upper_.close_row(current);
    finish(pivot);
    if constexpr (rounds) {
      if (pivot == 0.0) throw NeedsPrecision();  // as under a policy that never leaves
      pivot = Value(1.0) / pivot;
    } else if constexpr (inverts_pivots) {
      pivot = in_.inverse(pivot);
    }
    count(step_roundings(current));
    pivots_[current] = std::move(pivot);
    exits_[current] = std::move(exit.weight);
  }

  void divide(Value& x, Local pivot) const {
    if constexpr (inverts_pivots) {
      // Most pivots of a ring are 1, and each product of residues would wait for the last.
      if (rounds || pivots_[pivot] != Value(1)) x = multiplied(x, pivots_[pivot]);
    } else {
      in_.divide(x, pivots_[pivot]);
    }
  }

  /// The entry that was solved last, which the next often needs. A copy of a machine number stays
  /// in a register, so that the next need not wait for memory.
  struct Latest {
    Local place = none;
    Value value{};
  };

  Value gather(const Triangle& triangle, Local place, Vector<Arithmetic>& x,
               const Latest& latest) const {
    Value sum = std::move(x[place]);
    for (const Term& term : triangle.row(place)) {
      if (term.place == latest.place) [[likely]] {
        in_.add_product(sum, term.weight, latest.value);
      } else {
        in_.add_product(sum, term.weight, x[term.place]);
      }
    }
    return sum;
  }

  void scatter(const Triangle& triangle, Local place, Vector<Arithmetic>& x) const {
    in_.settle(x[place]);
    for (const Term& term : triangle.row(place))
      in_.add_product(x[term.place], term.weight, x[place]);
  }

  [[gnu::flatten, gnu::noinline]] void solve_in_order(Vector<Arithmetic>& x,
                                                      Direction direction) const {
    if (direction == Direction::visits) {
      for (const Local place : paced(size_)) {
        divide(x[place], place);
        scatter(upper_, place, x);
      }
      for (const Local i : paced(size_)) scatter(lower_, size_ - 1 - i, x);
      return;
    }
    Latest latest;
    const auto store = [&](Local place, Value value) {
      in_.settle(value);
      if constexpr (std::is_trivially_copyable_v<Value>) latest = {place, value};
      x[place] = std::move(value);
    };
    for (const Local place : paced(size_)) store(place, gather(lower_, place, x, latest));
    for (Local place = size_; place-- > 0;) {
      Pulse::at(place);
      Value value = gather(upper_, place, x, latest);
      divide(value, place);
      store(place, std::move(value));
    }
  }

  const Arithmetic& in_;
  Monitor& monitor_;
  Monitor::Hold held_{monitor_, 0};
  Local size_ = 0;
  const Ordering* ordering_ = nullptr;
  Matrix<Arithmetic> factored_;  // empty unless the factors are its own
  Triangle lower_;
  Triangle upper_;
  Stack<Value> pivots_;  // or their inverses
  Stack<Value> exits_;
  Roundings roundings_;
  bool has_underflowed_ = false;
  Vector<Arithmetic> ordered_;  // a right side, in the order of the places

  // The row in hand. Between rows it is all zeros.
  Stack<Tally<Arithmetic>> row_;
  Buffer<bool> present_;
  Buffer<Local> earlier_;  // a heap of its places before the diagonal
  Buffer<Local> later_;
  bool in_row_ = false;
};

}  // namespace probdp::detail
