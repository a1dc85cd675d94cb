// What every method works with: a problem's view and limits, and its rows in one field.
#pragma once

#include "probdp/number/fractions.hpp"
#include "probdp/number/wide_balls.hpp"
#include "probdp/solve/discount.hpp"
#include "probdp/solve/monitor.hpp"
#include "probdp/solve/problem.hpp"
#include "probdp/solve/row_sum.hpp"
#include "probdp/solve/values.hpp"
#include "probdp/source/stored_rows.hpp"

namespace probdp::detail {

/// Where a row is taken.
struct Visit {
  Node state = no_node;
  std::int64_t step = 0;
};

template <Field F>
class Context {
 public:
  using Value = typename F::Value;
  using Weight = WeightOf<F>;
  using Rows = RowsOf<Weight>;
  using Row = RowOf<Weight>;
  using Edge = EdgeOf<Weight>;

  Context(const Problem& its_problem, View& its_view, Monitor& its_monitor, F its_field)
      : problem(its_problem), view(its_view), monitor(its_monitor), field(std::move(its_field)) {
    if (problem.is_discounted()) discount_ = problem.source->discount();
  }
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

  /// The expected total from the target of an edge in those rows. For a range it is the sum over
  /// its states.
  using MeanFrom = std::function<Value(const Rows&, Node)>;

  /// From now on the value is the expected square of the total.
  void ask_for_squares(MeanFrom mean_from) {
    mean_from_ = std::move(mean_from);
    if (discount_) *discount_ *= *discount_;
    parts_.reset();
  }

  /// For one that asks something else of the same rows.
  void discount_like(const Context& other) { discount_ = other.discount_; }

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
    return discount_ ? read_discounted(nodes, step, rows) : read_plain(nodes, step, rows);
  }

  RowSpan read(Node node, std::int64_t step, Rows& rows) {
    read(std::span(&node, 1), step, rows);
    return rows.span(rows.ends.size() - 1);
  }

  /// Appends the row of a node with no choice, in exact constants whatever the field.
  void read_exactly(Node node, RowsOf<Id>& rows) {
    if (!discount_ || is_sum(node)) {
      view.expand(node, 0, rows);
      return;
    }
    exact_.clear();
    view.expand(node, 0, exact_);
    append_discounted(view, *discount_, exact_, exact_.rows[0], rows);
  }

  /// Whether rows or rewards change after the source has given them.
  bool reworks_rows() const { return discount_ || mean_from_ || problem.event_chances != nullptr; }

  /// Has the source fold some of `nodes`, if it can, and returns how many.
  std::size_t fold_quickly([[maybe_unused]] std::span<const Node> nodes,
                           [[maybe_unused]] Fold<F>& fold) {
    if constexpr (std::same_as<F, Balls<double>> || std::same_as<F, Residues>) {
      if (reads_batches_ && !reworks_rows()) return source().fold({nodes, 0, view}, fold);
    }
    if constexpr (std::same_as<F, Balls<double>>) {
      if (const std::optional<RowDiscount> discount = discount_for_stored_rows())
        return source().fold({nodes, 0, view, &*discount}, fold);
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
      if (!F::is_zero(x) && std::abs(x.mid) < F::tiny) F::widen(x, F::tiny);
    }
    return mean_from_ ? product(field, x, x) : x;
  }

  /// The same, or the bounds that stand for the state.
  Value stop_value(Node state) {
    if constexpr (BallField<F>) {
      if (is_cut(state)) return value_of_shortcut(*view.shortcut(state));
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

  /// The chance of the event from there on. Needs `Problem::event_chances`.
  Value event_chance(Visit at) const {
    const auto& columns = problem.event_chances->columns;
    const Column& column =
        *columns[std::min(static_cast<std::size_t>(at.step), columns.size() - 1)];
    return static_cast<const Values<F>&>(column)[at.state];
  }

  /// Whether no run from there can count, for the event that is given.
  bool misses_event(Visit at) const {
    return problem.event_chances != nullptr && !is_sum(at.state) && field.is_zero(event_chance(at));
  }

  /// Adds the expected reward of one step along `row`. Only an event makes it depend on `from`.
  void add_reward(RowSum<F>& sum, const Rows& rows, const Row& row, Visit from = {}) {
    if (!has_reward(row)) return;
    if (mean_from_ || problem.event_chances != nullptr) [[unlikely]] {
      return sum.add(numbers.one, weighed_reward(rows, row, from));
    }
    sum.add(row.reward);
    rows.for_each_edge_reward(
        row, [&](Edge edge, Weight reward) { sum.add_reward(edge.chance, reward); });
  }

  Value reward(const Rows& rows, const Row& row) {
    RowSum<F> sum = sum_for(numbers, row);
    add_reward(sum, rows, row);
    return sum.total();
  }

  /// Divides `x` by the chance of leaving `state`, summed from the other edges: never 1 - stay.
  void divide_by_leaving(Value& x, Node state, const Rows& rows, const Row& row) {
    RowSum<F> sum = sum_for(numbers, row);
    for (const Edge& edge : rows.edges_of(row)) {
      if (is_sum(edge.target)) [[unlikely]] {
        sum.add(edge.chance, numbers.count(view.width(rows, edge.target)));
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
  std::size_t read_plain(std::span<const Node> nodes, std::int64_t step, Rows& rows) {
    if (reads_batches_) {
      if (const std::size_t count = read_quickly(nodes, step, rows); count != 0) return count;
    }
    read_one(nodes[0], step, rows);
    return 1;
  }

  [[gnu::noinline]] std::size_t read_discounted(std::span<const Node> nodes, std::int64_t step,
                                                Rows& rows) {
    if (is_sum(nodes[0])) return read_plain(nodes.first(1), step, rows);
    plain_.clear();
    plain_.keeps_ranges_whole = rows.keeps_ranges_whole;
    const std::size_t count = read_plain(nodes, step, plain_);
    for (std::size_t i = 0; i < count; ++i) {
      for (auto [row, last] = plain_.span(i); row < last; ++row) discount(plain_.rows[row], rows);
      rows.close_node();
    }
    return count;
  }

  void discount(const Row& row, Rows& rows) {
    if constexpr (HasOwnWeights<F>) {
      if (!parts_) weigh_parts();
      append_discounted(view, plain_, row, rows,
                        [&](Weight chance, Part part, std::uint64_t width, bool& faint) {
                          const Weight share = (*parts_)[underlying(part)];
                          return numbers.share(chance, share, width, faint);
                        });
    } else {
      append_discounted(view, *discount_, plain_, row, rows);
    }
  }

  /// Nothing unless a discount is all that reworks stored rows, and it leaves none faint.
  std::optional<RowDiscount> discount_for_stored_rows() {
    const StoredRows* rows = view.shape().stored_rows;
    const bool only_discounts = discount_ && !mean_from_ && problem.event_chances == nullptr;
    if (rows == nullptr || !reads_batches_ || !only_discounts) return std::nullopt;
    if (!parts_) weigh_parts();
    const auto [goes_on, ends] = *parts_;
    if (std::min(goes_on * rows->least_chance(), ends) < least_clear_chance) return std::nullopt;
    return RowDiscount{goes_on, ends, view.shape().sink()};
  }

  [[gnu::noinline]] void weigh_parts() {
    bool faint = false;  // each product shows that again
    const auto weigh = [&](const Rational& x) {
      return numbers.weigh(view.constants().big(x), least_clear_chance, faint);
    };
    parts_ = {weigh(*discount_), weigh(1 - *discount_)};
  }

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
      Roundings chance_blur;
      Roundings reward_blur;
      const auto weigh = [&](Id id, double least_clear, Roundings& blur) {
        // Other fields take a constant with its bounds.
        const Roundings own = HasOwnWeights<F> ? numbers.blur_of(id) : Roundings();
        if (!(own <= Roundings(widest_blur / Balls<double>::unit))) throw NeedsPrecision();
        blur = std::max(blur, own);
        return numbers.weigh(id, least_clear, faint);
      };
      const auto chance = [&](Id id) { return weigh(id, least_clear_chance, chance_blur); };
      const auto reward = [&](Id id) { return weigh(id, least_clear_reward, reward_blur); };
      for (std::size_t e = row.first; e < row.last; ++e) {
        const auto [target, id] = exact_.edges[e];
        exact_.is_whole_range(target)
            ? rows.add_whole_range(exact_.range_of(target), chance(id))
            : rows.add_edge(target, chance(id), reward(exact_.edge_reward(e)));
      }
      const Weight own = reward(row.reward);
      rows.close_row(own, row.rewards, faint, chance_blur + reward_blur);
    }
    exact_.keeps_ranges_whole = false;
  }

  /// What one step adds to the total, or to its square, over the runs in the event if one is given.
  ///
  /// Write a for the reward of the row, b for that of the edge and X for the total after it. Then
  /// (a + b + X)^2 = X^2 + a^2 + b (2 a + b) + 2 (a + b) X. The last term is left to `cross_term`.
  [[gnu::noinline]] Value weighed_reward(const Rows& rows, const Row& row, Visit from) {
    const auto in_event = [&](const Value& x, Visit at) {
      return problem.event_chances == nullptr ? x : product(field, x, event_chance(at));
    };
    RowSum<F> sum = sum_for(numbers, row);
    const Value own = numbers.amount(row.reward, row);
    sum.add(numbers.one, in_event(mean_from_ ? product(field, own, own) : own, from));
    for (std::size_t e = row.first; e < row.last; ++e) {
      if (rows.edge_reward(e) == Weight{}) continue;
      Value amount = numbers.amount(rows.edge_reward(e), row);
      if (mean_from_) {
        Value factor = amount;
        field.add_product(factor, numbers.count(2), own);
        amount = product(field, amount, factor);
      }
      // The twin of a discounted edge stands for the same step.
      const Node to = rows.edges[view.is_sink(rows.edges[e].target) ? e - 1 : e].target;
      sum.add(rows.edges[e].chance, in_event(amount, {to, from.step + 1}));
    }
    Value total = sum.total();
    if (mean_from_) field.add_product(total, numbers.count(2), cross_term(rows, row));
    return total;
  }

  /// The mean of (a + b) X. A discount applies once to X, but the rows of squares have it twice.
  Value cross_term(const Rows& rows, const Row& row) {
    if (discount_ == 0) return {};
    RowSum<F> sum = sum_for(numbers, row);
    for (std::size_t e = row.first; e < row.last; ++e) {
      const Edge& edge = rows.edges[e];
      Value reward = numbers.amount(row.reward, row);
      field.add(reward, numbers.amount(rows.edge_reward(e), row));
      if (!field.is_zero(reward) && !view.is_sink(edge.target))
        sum.add(edge.chance, product(field, reward, mean_from_(rows, edge.target)));
    }
    Value total = sum.total();
    if (discount_)
      field.divide(total, numbers.constant(view.constants().big(*source().discount())));
    return total;
  }

  Value value_of_shortcut(const Bounds& bounds) const
    requires BallField<F>
  {
    Value value = enclose(field, bounds);
    if (problem.absolute && value.mid < 0.0) field.negate(value);
    return value;
  }

  MeanFrom mean_from_ = nullptr;
  std::optional<Rational> discount_;
  std::optional<std::array<Weight, 2>> parts_;  // of a sure step, by Part; found when first needed
  Rows plain_;                                  // before the discount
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
