// The equations of a component. For the row that node i follows,
//
//     gain + sum of weight * (x[target] - x[i]) - exit * x[i] = 0.
//
// No chance of staying appears and rows need not sum to 1, so nothing is ever subtracted from 1.
#pragma once

#include "probdp/graph/graph.hpp"
#include "probdp/number/floats.hpp"
#include "probdp/solve/row_sum.hpp"
#include "probdp/solve/values.hpp"

namespace probdp::detail {

/// Which side the unknowns stand on: values for pull, expected visits for push.
enum class Direction : std::uint8_t { values, visits };

template <class Arithmetic>
using Vector = Stack<typename Arithmetic::Value>;

/// +1 or -1 for each node that maximises or minimises. Empty where no node has a choice.
using Sides = Buffer<int>;

/// A chance with no radius. It is within `weight_roundings` of the truth, and its blur.
template <Field F>
typename Bare<F>::Value bare_chance(Numbers<F>& numbers, WeightOf<F> chance,
                                    [[maybe_unused]] bool faint) {
  if constexpr (!BallField<F>) {
    return numbers.of(chance);
  } else if constexpr (HasOwnWeights<F>) {
    if (faint && chance != 0 && !F::is_normal(chance)) throw NeedsPrecision();
    return chance;
  } else {
    if (chance != Constants::zero && !F::is_normal(numbers.of(chance).mid)) throw NeedsPrecision();
    return numbers.of(chance).mid;
  }
}

template <Field F>
typename Bare<F>::Value times(Numbers<F>& numbers, const typename Bare<F>::Value& x,
                              std::uint64_t count) {
  if constexpr (BallField<F>) {
    return x * typename F::Real(static_cast<double>(count));
  } else {
    return product(numbers.field, x, numbers.count(count));
  }
}

template <Field F>
void add_bare([[maybe_unused]] const F& field, typename Bare<F>::Value& sum,
              const typename Bare<F>::Value& x) {
  if constexpr (BallField<F>) {
    Floats<F>::add(sum, x);
  } else {
    field.add(sum, x);
  }
}

/// The equations less their gains, in bare numbers.
template <class Arithmetic>
struct Matrix : Graph {
  Vector<Arithmetic> weights;  // by entry
  Vector<Arithmetic> exits;    // by row
  /// In floating point, every weight and exit is within this of the truth.
  Roundings roundings;

  static constexpr bool compares_quickly = std::is_trivially_copyable_v<typename Arithmetic::Value>;

  /// For two with no choices. Never so in a type that is slow to compare.
  bool has_rows_of([[maybe_unused]] const Matrix& other) const {
    if constexpr (compares_quickly) {
      using std::ranges::equal;
      return size() == other.size() && roundings == other.roundings &&
             equal(entry_begin, other.entry_begin) && equal(targets, other.targets) &&
             equal(exits, other.exits) && equal(weights, other.weights);
    }
    return false;
  }

  /// The weight with which a row leaves its node.
  typename Arithmetic::Value outflow(const Arithmetic& arithmetic, Local row) const {
    typename Arithmetic::Value sum = exits[row];
    for (const Local entry : entries(row)) arithmetic.add(sum, weights[entry]);
    return sum;
  }
};

/// What is known of a row beside its numbers.
struct RowFacts {
  bool leaves : 1 = false;        // it has an exit, which a residue may not show
  bool exits_at_one : 1 = false;  // any that it has are worth exactly 1
  bool gains : 1 = false;         // it collects a positive reward
  bool loses : 1 = false;

  Signs rewards() const { return {gains, loses}; }
};

template <Field F>
struct System : Matrix<Bare<F>> {
  Vector<F> gains;         // by row
  Buffer<RowFacts> facts;  // by row
  /// In doubles, and only if the cycle was asked to `sharpen`: what rounding took from each weight
  /// and from each exit.
  Buffer<double> remainders;
  Buffer<double> exit_remainders;
  /// Whether the outflow of every row is 1, but for rounding.
  bool is_normalized = true;

  /// Keeps its storage.
  void clear() {
    Graph::clear();
    this->weights.clear();
    this->exits.clear();
    gains.clear();
    facts.clear();
    remainders.clear();
    exit_remainders.clear();
    this->roundings = {};
    is_normalized = true;
  }

  /// A large system that grows as it is written is copied several times.
  void reserve(std::size_t rows, std::size_t entries)
    requires HasOwnWeights<F>
  {
    this->entry_begin.reserve(rows + 1);
    this->exits.reserve(rows);
    gains.reserve(rows);
    this->targets.reserve(entries);
    this->weights.reserve(entries);
  }

  /// Adds the entries and the exit of a row, but not its gain. `place(node)` is a node's number in
  /// the system, or `none`. The unknown of a sum node is the average of its states.
  void add_row(Context<F>& context, const RowsOf<WeightOf<F>>& rows, const RowOf<WeightOf<F>>& row,
               auto place) {
    const Local own = this->size();
    typename Bare<F>::Value exit{};
    std::uint32_t exit_count = 0;
    Roundings blur = row.blur();
    for (const auto& edge : rows.edges_of(row)) {
      const Local to = place(edge.target);
      blur = std::max(blur, context.numbers.blur_in_system(edge.chance));
      auto chance = bare_chance(context.numbers, edge.chance, row.faint);
      if (is_sum(edge.target))
        chance = times(context.numbers, chance, context.view.width(edge.target));
      if (to == none) {
        add_bare(context.field, exit, chance);
        ++exit_count;
      } else if (to != own) {
        this->targets.push_back(to);
        this->weights.push_back(std::move(chance));
      }
    }
    finish_row(std::move(exit), exit_count, blur);
    is_normalized = false;
  }

  /// Makes a row of the entries added since the last. Its exit is the sum of so many chances, each
  /// of which went through `more` roundings than weights do.
  void finish_row(typename Bare<F>::Value exit, std::uint32_t exit_count,
                  [[maybe_unused]] Roundings more = {}, RowFacts its_facts = {}) {
    this->exits.push_back(std::move(exit));
    its_facts.leaves = exit_count != 0;
    facts.push_back(its_facts);
    this->close_row();
    if constexpr (BallField<F>) {  // one more each for a range's width and for `normalize`
      this->roundings = std::max(this->roundings,
                                 Roundings(exit_count) + more + (weight_roundings + Roundings(2)));
    }
  }

  /// Takes back all that was added since the last node was closed.
  void drop_open_node() {
    const Local rows = this->row_begin.back();
    this->entry_begin.shrink(rows + 1);
    this->targets.shrink(this->entry_begin.back());
    this->weights.resize(this->targets.size());
    this->exits.resize(rows);
    gains.resize(rows);
    facts.shrink(rows);
  }

  /// Scales each row, which changes no value. Then a surplus is how far its node would move.
  void normalize(const F& field)
    requires BallField<F>
  {
    using Real = typename F::Real;
    if (std::exchange(is_normalized, true)) return;
    for (const Local row : this->all_rows()) {
      const Real outflow = this->outflow(Floats<F>(field), row);
      if (outflow == 0.0) continue;
      const Real scale = Real(1.0) / outflow;
      for (const Local entry : this->entries(row))
        this->weights[entry] = this->weights[entry] * scale;
      this->exits[row] = this->exits[row] * scale;
      gains[row] = product(field, gains[row], {scale, Real(0.0)});
    }
  }

  Flags rows_that_stay() const {
    Flags inside(facts.size());
    std::ranges::transform(facts, inside.begin(), [](RowFacts row) { return !row.leaves; });
    return inside;
  }

  std::size_t bytes(const F& field) const {
    const std::size_t heap = field.heap_bytes({});
    const std::size_t each_bare = sizeof(Local) + sizeof(typename Bare<F>::Value) + heap;
    return this->row_begin.bytes() + this->targets.size() * each_bare +
           this->row_count() * (each_bare + sizeof(typename F::Value) + heap + sizeof(RowFacts));
  }
};

/// How a row compares with the one that its node follows.
enum class Standing : std::uint8_t { worse, as_good, in_doubt };

}  // namespace probdp::detail
