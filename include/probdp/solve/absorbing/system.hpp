// The equations of a component. For the row that node i follows,
//
//     gain + sum of weight * (x[target] - x[i]) - exit * x[i] = 0.
//
// No chance of staying appears and rows need not sum to 1, so nothing is ever subtracted from 1.
#pragma once

#include "probdp/graph/graph.hpp"
#include "probdp/number/floats.hpp"
#include "probdp/solve/context.hpp"
#include "probdp/solve/solve_in.hpp"

namespace probdp::detail {

/// Which side the unknowns stand on: values for pull, expected visits for push.
enum class Direction : std::uint8_t { values, visits };

template <class Arithmetic>
using Vector = std::vector<typename Arithmetic::Value>;

/// +1 or -1 for each node that maximises or minimises. Empty where no node has a choice.
using Sides = std::vector<int>;

/// The equations less their gains, in bare numbers.
template <class Arithmetic>
struct Matrix : Graph {
  Vector<Arithmetic> weights;  // by entry
  Vector<Arithmetic> exits;    // by row
  /// In floating point, every weight and exit is within this of the truth.
  Roundings roundings;

  /// The weight with which a row leaves its node.
  typename Arithmetic::Value outflow(const Arithmetic& arithmetic, Local row) const {
    typename Arithmetic::Value sum = exits[row];
    for (const Local entry : entries(row)) arithmetic.add(sum, weights[entry]);
    return sum;
  }
};

template <Field F>
struct System : Matrix<Bare<F>> {
  Vector<F> gains;  // by row
  Flags leaves;     // by row: whether it has an exit, which a residue may not show
  /// Whether the outflow of every row is 1, but for rounding.
  bool is_normalized = true;

  /// Keeps its storage.
  void clear() {
    Graph::clear();
    this->weights.clear();
    this->exits.clear();
    gains.clear();
    leaves.clear();
    this->roundings = {};
    is_normalized = true;
  }

  /// Adds the entries and the exit of a row, but not its gain. `place(node)` is a node's number in
  /// the system, or `none`; `outside(edge)` sees the edges that leave. The unknown of a sum node is
  /// the average of its states.
  void add_row(Context<F>& context, const typename Context<F>::Rows& rows,
               const typename Context<F>::Row& row, auto place, auto outside) {
    const Local own = this->size();
    typename Bare<F>::Value exit{};
    bool has_exit = false;
    for (const auto& edge : rows.edges_of(row)) {
      const Local to = place(edge.target);
      if (to == own) {
        is_normalized = false;
      } else if (to != none) {
        this->targets.push_back(to);
        this->weights.push_back(whole_chance(context, row, edge));
      } else {
        add(context.field, exit, whole_chance(context, row, edge));
        has_exit = true;
        outside(edge);
      }
    }
    this->exits.push_back(std::move(exit));
    leaves.push_back(has_exit ? 1 : 0);
    this->close_row();
    // One more each for the width of a range and for `normalize`.
    this->roundings = std::max(this->roundings, weight_roundings + Roundings(row.last - row.first + 2));
  }

  /// Scales each row, which changes no value. Then a surplus is how far its node would move.
  void normalize(const F& field)
    requires BallField<F>
  {
    using Real = typename F::Real;
    for (Local row = 0; row < this->row_count() && !is_normalized; ++row) {
      const Real outflow = this->outflow(Floats<F>(field), row);
      if (outflow == 0.0) continue;
      const Real scale = Real(1.0) / outflow;
      for (const Local entry : this->entries(row)) this->weights[entry] = this->weights[entry] * scale;
      this->exits[row] = this->exits[row] * scale;
      gains[row] = product(field, gains[row], {scale, Real(0.0)});
    }
    is_normalized = true;
  }

  /// True only if a run leaves under every policy. A few sweeps show that where it is so.
  bool always_leaves(Flags& left) const {
    if (std::ranges::find(leaves, 0) == leaves.end()) return true;
    constexpr int most_sweeps = 16;
    const Local size = this->size();
    left.assign(size, 0);
    const auto row_leaves = [&](Local row) {
      return leaves[row] != 0 ||
             std::ranges::any_of(this->successors(row), [&](Local to) { return left[to] != 0; });
    };
    Local staying = size;
    for (int sweep = 0; sweep < most_sweeps; ++sweep) {
      const Local before = staying;
      for (Local i = 0; i < size; ++i) {
        const Local node = sweep % 2 == 0 ? i : size - 1 - i;
        if (left[node] != 0 || !std::ranges::all_of(this->rows(node), row_leaves)) continue;
        left[node] = 1;
        --staying;
      }
      if (staying == 0 || staying == before) break;
    }
    return staying == 0;
  }

 private:
  static void add(const F& field, typename Bare<F>::Value& sum, const typename Bare<F>::Value& x) {
    if constexpr (BallField<F>) {
      Floats<F>::add(sum, x);
    } else {
      field.add(sum, x);
    }
  }

  /// Of an edge that may lead to a range.
  typename Bare<F>::Value whole_chance(Context<F>& context, const auto& row, const auto& edge) {
    const auto& each = context.numbers.of(edge.chance);
    if constexpr (BallField<F>) {
      const bool may_underflow = !HasOwnWeights<F> || row.faint;
      if (may_underflow && !F::is_normal(each.mid)) throw NeedsPrecision();
      if (!is_sum(edge.target)) return each.mid;
      return each.mid * typename F::Real(static_cast<double>(context.view.width(edge.target)));
    } else {
      if (!is_sum(edge.target)) return each;
      return product(context.field, each, context.numbers.count(context.view.width(edge.target)));
    }
  }
};

/// How a row compares with the one that its node follows.
enum class Standing : std::uint8_t { worse, as_good, in_doubt };

}  // namespace probdp::detail
