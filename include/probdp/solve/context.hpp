// What every method works with: a problem's view and limits, and its rows in one field.
#pragma once

#include "probdp/number/fractions.hpp"
#include "probdp/number/wide_balls.hpp"
#include "probdp/solve/monitor.hpp"
#include "probdp/solve/problem.hpp"
#include "probdp/solve/row_sum.hpp"
#include "probdp/solve/values.hpp"

namespace probdp::detail {

template <Field F>
class Context {
 public:
  using Value = typename F::Value;
  using Weight = WeightOf<F>;
  using Rows = RowsOf<Weight>;
  using Row = RowOf<Weight>;
  using Edge = EdgeOf<Weight>;

  Context(const Problem& its_problem, View& its_view, Monitor& its_monitor, F its_field)
      : problem(its_problem), view(its_view), monitor(its_monitor), field(std::move(its_field)) {}
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context() = default;

  const Problem& problem;
  View& view;
  Monitor& monitor;
  F field;
  Numbers<F> numbers{field, view, problem.absolute};

  std::optional<std::int64_t> steps = problem.steps();
  /// Set if `steps` was cut to the longest run: the states that can be reached. The limit that was
  /// asked for may still matter to any other.
  std::shared_ptr<const Table<std::uint8_t>> cut_for = nullptr;
  int endless_sign = problem.endless_sign;

  /// When set, the value is the expected square of the total, and this gives the expected total
  /// from the target of an edge in those rows. For a range it is the sum over its states.
  std::function<Value(const Rows&, Node)> mean_from = nullptr;

  const Options& options() const { return problem.options; }
  const Source& source() const { return view.source(); }

  /// Whether a pull may take a range's sum from prefix sums.
  static constexpr bool sums_ranges = HasOwnWeights<F>;

  /// Appends one row: the distribution of the first state. Its ranges are sum nodes.
  void read_starts(Rows& rows) {
    if (const Node start = source().only_start(); start != no_node) {
      rows.add_edge(start, numbers.one);
      return rows.close_row();
    }
    exact_.clear();
    view.starts(exact_);
    append_exact(rows);
  }

  /// Appends the rows of some of `nodes`, the first at least, and returns how many. Each node gets
  /// a span, which is empty if runs stop there.
  std::size_t read(std::span<const Node> nodes, std::int64_t step, Rows& rows) {
    if (reads_batches_) {
      if (const std::size_t count = read_quickly(nodes, step, rows); count != 0) return count;
    }
    read_one(nodes[0], step, rows);
    return 1;
  }

  RowSpan read(Node node, std::int64_t step, Rows& rows) {
    read(std::span(&node, 1), step, rows);
    return rows.span(rows.ends.size() - 1);
  }

  /// Has the source fold some of `nodes`, if it can, and returns how many.
  std::size_t fold_quickly([[maybe_unused]] std::span<const Node> nodes,
                           [[maybe_unused]] Fold<F>& fold) {
    if constexpr (std::same_as<F, Balls<double>> || std::same_as<F, Residues>) {
      if (reads_batches_ && !mean_from) return source().fold({nodes, 0, view}, fold);
    }
    return 0;
  }

  /// Of all the rows of a node; none if runs stop there. Valid until the next call.
  std::span<const Node> targets_of(Node node) {
    scratch_.clear();
    read(node, 0, scratch_);
    targets_.clear();
    for (const Edge& edge : scratch_.edges) targets_.push_back(edge.target);
    return targets_;
  }

  /// Calls `visit(node, span)` for each node, with its rows in `scratch`.
  void for_each_row(std::span<const Node> nodes, std::int64_t step, Rows& scratch, auto visit) {
    while (!nodes.empty()) {
      scratch.clear();
      const std::size_t count = read(nodes, step, scratch);
      for (std::size_t i = 0; i < count; ++i) visit(nodes[i], scratch.span(i));
      nodes = nodes.subspan(count);
    }
  }

  /// Of a state where runs stop, or are at the step limit.
  Value payoff(Node state) {
    Value x = numbers.payoff(state);
    if constexpr (std::same_as<F, Balls<double>>) {
      // So that its product with a clear chance is not exactly 0.
      if (x.mid != 0 && std::abs(x.mid) < F::tiny) F::widen(x, F::tiny);
    }
    return mean_from ? product(field, x, x) : x;
  }

  /// The same, or the bounds that stand for the state.
  Value stop_value(Node state) {
    if constexpr (BallField<F>) {
      if (is_cut(state)) return enclose(*view.shortcut(state));
    }
    return payoff(state);
  }

  /// Whether it is the model's bounds that make runs stop at this state.
  bool is_cut(Node stop) {
    const bool cut = view.rules().shortcut_tolerance && !view.absorbing(stop);
    met_cut = met_cut || cut;
    return cut;
  }
  bool met_cut = false;

  static bool has_reward(const Row& row) { return row.rewards.any(); }

  /// Adds the expected reward of one step along `row`.
  void add_reward(RowSum<F>& sum, const Rows& rows, const Row& row) {
    if (!has_reward(row)) return;
    if (mean_from) [[unlikely]] {
      return sum.add(numbers.one, square_reward(rows, row));
    }
    sum.add(row.reward);
    rows.for_each_edge_reward(
        row, [&](Edge edge, Weight reward) { sum.add_reward(edge.chance, reward); });
  }

  Value reward(const Rows& rows, const Row& row) {
    RowSum<F> sum(numbers, row.faint);
    add_reward(sum, rows, row);
    return sum.total();
  }

  /// How many states an edge leads to.
  std::uint64_t width(const Rows& rows, Node target) const {
    if (!is_sum(target)) return 1;
    return rows.keeps_ranges_whole ? rows.range_of(target).width : view.width(target);
  }

  /// Divides `x` by the chance of leaving `state`, summed from the other edges: never 1 - stay.
  void divide_by_leaving(Value& x, Node state, const Rows& rows, const Row& row) {
    RowSum<F> sum(numbers, row.faint);
    for (const Edge& edge : rows.edges_of(row)) {
      if (is_sum(edge.target)) [[unlikely]] {
        sum.add(edge.chance, numbers.count(width(rows, edge.target)));
      } else {
        sum.add(edge.target == state ? Weight{} : edge.chance);
      }
    }
    field.divide(x, sum.total());
  }

  /// What one operation on `x` costs, in units of the cheapest.
  std::uint64_t cost(const Value& x) const {
    const std::size_t bytes = field.heap_bytes(x);
    return 1 + bytes / 4 + bytes * bytes / 16384;
  }

  /// Whether arrays with so many bytes for each cell of the box would leave room for the rest.
  bool may_flatten(std::size_t bytes_per_cell) const {
    constexpr double with_room = 1.25;
    return monitor.fits(with_room * static_cast<double>(bytes_per_cell * view.shape().cells));
  }

 private:
  std::size_t read_quickly([[maybe_unused]] std::span<const Node> nodes,
                           [[maybe_unused]] std::int64_t step, [[maybe_unused]] Rows& rows) {
    if constexpr (ResidueField<F>) {
      return source().read({nodes, step, view}, field.modulus(), rows);
    } else if constexpr (HasOwnWeights<F>) {
      return source().read({nodes, step, view}, rows);
    } else {
      return 0;
    }
  }

  /// The way for sum nodes, uncommon rows, and views that look at each state.
  [[gnu::noinline]] void read_one(Node node, std::int64_t step, Rows& rows) {
    const std::uint32_t first = rows.size();
    if (is_sum(node)) {
      view.expand_sum(node, numbers.one, rows);
    } else if (view.stops(node)) {
      return rows.close_node();
    } else if (may_read_quickly_ && !reads_batches_ && read_quickly({&node, 1}, step, rows) != 0) {
      rows.ends.pop_back();
      view.apply_policy(node, step, first, rows);
    } else if constexpr (HasOwnWeights<F>) {
      exact_.clear();
      exact_.keeps_ranges_whole = rows.keeps_ranges_whole;
      view.expand(node, step, exact_);
      append_exact(rows);
    } else {
      view.expand(node, step, rows);
    }
    rows.close_node();
  }

  void append_exact(Rows& rows) {
    for (const RowOf<Id>& row : exact_.rows) {
      bool faint = false;
      const auto chance = [&](Id id) { return numbers.weigh(id, least_clear_chance, faint); };
      const auto reward = [&](Id id) { return numbers.weigh(id, least_clear_reward, faint); };
      for (std::size_t e = row.first; e < row.last; ++e) {
        const auto [target, id] = exact_.edges[e];
        exact_.is_whole_range(target)
            ? rows.add_whole_range(exact_.range_of(target), chance(id))
            : rows.add_edge(target, chance(id), reward(exact_.edge_reward(e)));
      }
      const Weight own = reward(row.reward);
      rows.close_row(own, row.rewards, faint);
    }
    exact_.keeps_ranges_whole = false;
  }

  /// (r + X)^2 = X^2 + r (r + 2 X), for the reward r of this step and the total X after it.
  [[gnu::noinline]] Value square_reward(const Rows& rows, const Row& row) {
    RowSum<F> sum(numbers, row.faint);
    for (std::size_t e = row.first; e < row.last; ++e) {
      const Edge& edge = rows.edges[e];
      Value reward = numbers.of(row.reward);
      field.add(reward, numbers.of(rows.edge_reward(e)));
      if (field.is_zero(reward)) continue;
      Value factor = product(field, reward, numbers.count(width(rows, edge.target)));
      field.add_product(factor, numbers.count(2), mean_from(rows, edge.target));
      sum.add(edge.chance, product(field, reward, factor));
    }
    return sum.total();
  }

  Value enclose(const Bounds& bounds) const
    requires BallField<F>
  {
    const Rational mid = (bounds.lower + bounds.upper) / 2;
    Value value = field.from(problem.absolute ? abs(mid) : mid);
    const Value half = field.from(bounds.upper - mid);
    field.widen(value, half.mid);
    field.widen(value, half.rad);
    return value;
  }

  bool may_read_quickly_ = HasOwnWeights<F> && !view.asks(Question::count) && !problem.absolute &&
                           (ResidueField<F> || !fast_math_in_program);
  bool reads_batches_ = may_read_quickly_ && view.follows_source();
  RowsOf<Id> exact_;
  Rows scratch_;
  Buffer<Node> targets_;
};

template <Field F>
Answer variance_from(const F& field, const typename F::Value& mean,
                     const typename F::Value& square) {
  return field.answer(difference(field, square, product(field, mean, mean)));
}

}  // namespace probdp::detail
