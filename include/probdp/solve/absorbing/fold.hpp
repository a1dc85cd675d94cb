// The inner loop of a pull: folds the values that are known into a state's rows. If that leaves
// nothing unknown the state has its value, and otherwise it has an equation.
//
// Evaluation and EquationWriter are Outputs. Either is driven by a model's own reader, with no row
// stored between, or by `replay`, from stored rows. An Output has
//   skips(node)                  whether a node needs no reading
//   stop(state)                  for a state where runs stop
//   begin_node(node, choice)     and then for each row, `begin_row` and `end_row`
//   end_node()                   whether it has taken the node
//   abandon_node()               in place of that
//   is_full()                    whether the batch should end
//   end_batch()
// None has a destructor: with one to run, a compiler keeps no sum in a register across a call that
// may throw, however seldom it is made.
#pragma once

#include "probdp/solve/absorbing/cycle.hpp"
#include "probdp/solve/best.hpp"
#include "probdp/solve/exact_values.hpp"

namespace probdp::detail {

/// Who has had a real choice, and whether a run can go on for ever. Together they are an error.
struct Players {
  bool maximizer = false;
  bool minimizer = false;
  Node endless = no_node;

  void add(bool maximizes) { (maximizes ? maximizer : minimizer) = true; }
  void check(const View& view) const {
    if (endless == no_node || !maximizer || !minimizer) return;
    throw Error("this game need not end: the players can keep it circling through state " +
                view.name(endless) +
                ". Set a step limit, or give every cycle a chance of ending whatever they choose");
  }
};

/// What the folds of one pull share.
template <Field F>
class Fold {
 public:
  using Value = typename F::Value;

  Fold(Context<F>& context, Values<F>& its_values)
      : view(context.view), numbers(context.numbers), values(its_values) {}
  Fold(const Fold&) = delete;
  Fold& operator=(const Fold&) = delete;
  virtual ~Fold() = default;

  /// Gives its value to a state where runs stop.
  virtual void stop(Node state) = 0;
  /// Does so if runs stop there and it is not yet solved, and returns whether it did.
  virtual bool stop_if_unseen(Node state) = 0;
  /// It is an obstacle if some state of the run has no finite value.
  virtual Value sum_range(const Run& run) = 0;

  /// For a node from `first_unswept` on that had no value.
  [[gnu::noinline, gnu::cold]] const Entry<F>* look_outside(Node node) {
    return !is_sum(node) && stop_if_unseen(node) ? values.finite(node) : nullptr;
  }

  const View& view;
  Numbers<F>& numbers;
  Values<F>& values;
  Table<Decision>* policy = nullptr;  // null if there are no choices
  Players players;
  /// A sweep never visits the nodes from this one on, so it asks `stop_if_unseen` of them.
  Node first_unswept = no_node;

  /// Null to evaluate nodes, or else where to write their equations.
  Cycle<F>* cycle = nullptr;
  /// Of the nodes with equations, in order. The mark of each is its place here, from 1.
  Buffer<Node> members;
  /// The nodes that those equations needed before they had one, and how many still have none.
  Buffer<Node> awaited_nodes;
  std::size_t awaited = 0;
  static constexpr NodeMark awaited_mark = first_closed - 1;

  /// Why the last node was not taken, if that is not for its rows being uncommon.
  enum class Obstacle : std::uint8_t { none_met, unknown_node, unknown_range };
  Obstacle obstacle = Obstacle::none_met;
  /// The unknown nodes that an evaluation met.
  Buffer<Node> waits;
  std::uint64_t edges = 0;  // that were folded, until someone counts them as work
};

/// A batch ends after so many edges, for a look at the limits.
inline constexpr std::uint64_t edges_in_fold = 1U << 14U;

template <Field F>
class Evaluation {
 public:
  using Value = typename F::Value;
  using Weight = WeightOf<F>;
  using Obstacle = typename Fold<F>::Obstacle;

  explicit Evaluation(Fold<F>& fold) : fold_(fold), values_(fold.values.reader()) {}

  class Row {
   public:
    Row(const Evaluation& owner, bool faint, bool may_loop)
        : sum(owner.fold_.numbers, faint),
          fold_(owner.fold_),
          values_(owner.values_),
          node_(owner.node_),
          leaving_(owner.fold_.numbers, faint),
          may_loop_(may_loop) {}

    RowSum<F> sum;
    Signs rewards;

    void add_edge(Node target, Weight chance) {
      if (const Entry<F>* entry = values_.finite(target)) [[likely]] {
        add(chance, entry->get());
      } else if (target == node_) {
        loops_ = true;
        return;
      } else {
        add(chance, look_again(fold_, target));
      }
      if (may_loop_) leaving_.add(chance);
      ++exits_;
    }

    void add_sum_node(Node target, Weight chance, std::uint64_t width) {
      const Entry<F>* entry = values_.finite(target);
      add_states(chance, entry != nullptr ? entry->get() : look_again(fold_, target), width);
    }

    void add_range(const Run& run, Weight chance) {
      add_states(chance, fold_.sum_range(run), run.width);
    }

    void add_roundings(Roundings more) {
      sum.add_roundings(more);
      leaving_.add_roundings(more);
    }

    /// 1 over the chance of leaving, from a reader that has it as a small fraction. That spares a
    /// residue the inverse of a large number.
    void set_visits(Weight visits) { visits_ = visits; }

   private:
    friend Evaluation;

    Value over_leaving() {
      if constexpr (ResidueField<F>) {
        if (visits_ != 0)
          return product(fold_.numbers.field, sum.total(), static_cast<Value>(visits_));
      }
      return sum.divided_by(leaving_);
    }

    /// A mean of ones is not rounded.
    Value value() {
      if constexpr (BallField<F>) {
        if (ones_.are_all() && !rewards.any())
          return fold_.numbers.count(is_sum(node_) ? fold_.view.width(node_) : 1);
      }
      return loops_ ? over_leaving() : sum.total();
    }

    void add(Weight chance, const Value& x) {
      sum.add(chance, x);
      ones_.add(x);
    }

    void add_states(Weight chance, const Value& total, std::uint64_t width) {
      sum.add(chance, total);
      ones_.add(total, width);
      if (may_loop_) leaving_.add(chance, fold_.numbers.count(width));
      ++exits_;
    }

    Fold<F>& fold_;
    typename Values<F>::Reader values_;
    Node node_;
    RowSum<F> leaving_;  // summed from the ways out: never 1 - stay
    Ones<F> ones_;
    bool may_loop_;
    bool loops_ = false;
    Weight visits_{};
    std::uint32_t exits_ = 0;
  };

  bool skips(Node node) const { return values_.mark_of(node) >= first_closed; }
  void stop(Node state) const { fold_.stop(state); }

  void begin_node(Node node, std::optional<bool> maximizes) {
    node_ = node;
    maximizes_ = maximizes;
    if (!maximizes) return;
    best_ = Best<F>(fold_.numbers.field, *maximizes);
    certain_row_ = none;
  }

  Row begin_row(bool faint = false, bool may_loop = true) { return Row(*this, faint, may_loop); }

  void end_row(Row& row) {
    edges_ += row.exits_ + 1;
    if (row.loops_ && row.exits_ == 0) [[unlikely]] {  // its value follows from an analysis
      if (fold_.obstacle == Obstacle::none_met) fold_.obstacle = Obstacle::unknown_node;
      return;
    }
    Value value = row.value();
    rewards_ |= row.rewards;
    if (!maximizes_) {
      best_.value = std::move(value);
      return;
    }
    if constexpr (BallField<F>) {
      if (certain_row_ == none && is_exactly<F>(value, *maximizes_ ? 1 : 0))
        certain_row_ = best_.offered();
    }
    best_.offer(std::move(value));
  }

  bool end_node() {
    if (fold_.obstacle != Obstacle::none_met) [[unlikely]] {
      return false;
    }
    if (maximizes_ && certain_row_ != none && best_.decision.doubtful) [[unlikely]] {
      prefer_certain_row();
    }
    if (fold_.policy != nullptr && !is_sum(node_)) {
      (*fold_.policy)[node_] = maximizes_ ? best_.decision : Decision{.made = true};
      if (maximizes_) fold_.players.add(*maximizes_);
    }
    if constexpr (!HasOwnWeights<F>) fold_.numbers.field.settle(best_.value);
    values_.set(node_, std::move(best_.value));
    return true;
  }

  void abandon_node() const { fold_.obstacle = Obstacle::none_met; }
  bool is_full() const { return edges_ > edges_in_fold; }
  void end_batch() const { fold_.edges += edges_; }

 private:
  /// Bounds may reach past 0 or 1, where no value can.
  void prefer_certain_row() {
    if (rewards_.any() || !is_best_possible(fold_.view, *maximizes_)) return;
    best_.value = fold_.numbers.count(*maximizes_ ? 1 : 0);
    best_.decision = {.action = certain_row_, .made = true};
  }

  /// For a target that had no value. It is 0 if it still has none.
  [[gnu::noinline, gnu::cold]] static Value look_again(Fold<F>& fold, Node target) {
    if (target >= fold.first_unswept) {
      if (const Entry<F>* entry = fold.look_outside(target)) return entry->get();
    }
    if (fold.obstacle == Obstacle::none_met) fold.obstacle = Obstacle::unknown_node;
    fold.waits.push_back(target);
    return {};
  }

  Fold<F>& fold_;
  typename Values<F>::Reader values_;
  Node node_ = no_node;
  std::optional<bool> maximizes_;  // unset if the node has one row
  Best<F> best_{fold_.numbers.field, true};
  Local certain_row_ = none;  // the first that is worth exactly the 1 or the 0 that is wanted
  Signs rewards_;             // of this batch, which the view has yet to hear of
  std::uint64_t edges_ = 0;
};

/// The targets of its entries are nodes, until `number_targets`.
template <Field F>
class EquationWriter {
 public:
  using Value = typename F::Value;
  using Weight = WeightOf<F>;
  using Obstacle = typename Fold<F>::Obstacle;

  explicit EquationWriter(Fold<F>& fold)
      : fold_(fold), values_(fold.values.reader()), system_(fold.cycle->system) {}

  class Row {
   public:
    Row(const EquationWriter& owner, bool faint)
        : sum(owner.fold_.numbers, faint),
          fold_(owner.fold_),
          values_(owner.values_),
          system_(owner.system_),
          node_(owner.node_),
          faint_(faint) {}

    RowSum<F> sum;
    Signs rewards;

    void add_edge(Node target, Weight chance) { add(target, chance, bare(chance), 1); }
    void add_sum_node(Node target, Weight chance, std::uint64_t width) {
      add(target, chance, times(fold_.numbers, bare(chance), width), width);
    }
    void add_range(const Run& run, Weight chance) {
      add_exit(chance, times(fold_.numbers, bare(chance), run.width), fold_.sum_range(run),
               run.width);
    }
    void add_roundings(Roundings more) {
      sum.add_roundings(more);
      more_ = more;
    }

   private:
    friend EquationWriter;
    using Number = typename Bare<F>::Value;

    Number bare(Weight chance) const { return bare_chance(fold_.numbers, chance, faint_); }

    void add(Node target, Weight chance, Number whole, std::uint64_t width) {
      const Entry<F>* entry = values_.finite(target);
      if (entry == nullptr && target >= fold_.first_unswept) [[unlikely]] {
        entry = fold_.look_outside(target);
      }
      if (entry != nullptr) return add_exit(chance, whole, entry->get(), width);
      if (target == node_) {
        system_.is_normalized = false;
        return;
      }
      system_.targets.push_back(target);
      system_.weights.push_back(std::move(whole));
      if (NodeMark& mark = values_.mark(target); mark == unseen) {
        mark = Fold<F>::awaited_mark;
        ++fold_.awaited;
        fold_.awaited_nodes.push_back(target);
      }
    }

    void add_exit(Weight chance, const Number& whole, const Value& beyond, std::uint64_t width) {
      sum.add(chance, beyond);
      ones_.add(beyond, width);
      add_bare(fold_.numbers.field, exit_, whole);
      ++exits_;
      if constexpr (std::same_as<F, Balls<double>>) widest_ = std::max(widest_, beyond.rad);
    }

    Fold<F>& fold_;
    typename Values<F>::Reader values_;
    System<F>& system_;
    Node node_;
    bool faint_;
    Number exit_{};
    Ones<F> ones_;
    std::uint32_t exits_ = 0;
    Roundings more_;
    double widest_ = 0;
  };

  bool skips(Node node) const { return values_.mark_of(node) >= first_closed; }
  /// No equation awaits it, since a sweep solves such states first.
  void stop(Node state) const { fold_.stop(state); }

  void begin_node(Node node, std::optional<bool> maximizes) {
    node_ = node;
    maximizes_ = maximizes;
  }

  Row begin_row(bool faint = false, bool /*may_loop*/ = true) { return Row(*this, faint); }

  void end_row(Row& row) {
    edges_ += row.exits_ + 2;
    system_.finish_row(std::move(row.exit_), row.exits_, row.more_,
                       {.exits_at_one = row.ones_.are_all(),
                        .gains = row.rewards.positive,
                        .loses = row.rewards.negative});
    system_.gains.push_back(row.sum.total());
    if constexpr (std::same_as<F, Balls<double>>)
      fold_.cycle->widest_beyond = std::max(fold_.cycle->widest_beyond, row.widest_);
  }

  bool end_node() {
    if (fold_.obstacle != Obstacle::none_met) [[unlikely]] {
      system_.drop_open_node();
      return false;
    }
    system_.close_node();
    if (is_sum(node_)) system_.is_normalized = false;
    if (fold_.policy != nullptr) fold_.cycle->sides.push_back(maximizes_.value_or(true) ? 1 : -1);
    if (maximizes_) fold_.players.add(*maximizes_);
    fold_.members.push_back(node_);
    NodeMark& mark = values_.mark(node_);
    is_closed_ = mark == Fold<F>::awaited_mark ? --fold_.awaited == 0 : fold_.awaited == 0;
    mark = static_cast<NodeMark>(fold_.members.size());
    return true;
  }

  void abandon_node() const {
    system_.drop_open_node();
    fold_.obstacle = Obstacle::none_met;
  }
  /// Also once the equations need no other.
  bool is_full() const { return is_closed_ || edges_ > edges_in_fold; }
  void end_batch() const { fold_.edges += edges_; }

 private:
  Fold<F>& fold_;
  typename Values<F>::Reader values_;
  System<F>& system_;
  Node node_ = no_node;
  std::optional<bool> maximizes_;
  bool is_closed_ = false;
  std::uint64_t edges_ = 0;
};

/// Drives an Output with the rows of one node that does not stop. Returns whether it was taken.
template <Field F>
bool replay(Context<F>& context, Node node, const typename Context<F>::Rows& rows, RowSpan span,
            auto& output) {
  output.begin_node(
      node, span.size() > 1 ? std::optional(context.source().maximizes(node)) : std::nullopt);
  for (std::uint32_t r = span.first; r < span.last; ++r) {
    const auto& stored = rows.rows[r];
    const auto edges = rows.edges_of(stored);
    auto row = output.begin_row(stored.faint,
                                std::ranges::count(edges, node, &Context<F>::Edge::target) != 0);
    for (const auto& [target, chance] : edges) {
      if (!is_sum(target)) {
        row.add_edge(target, chance);
      } else if (rows.keeps_ranges_whole) {
        row.add_range(rows.range_of(target), chance);
      } else {
        row.add_sum_node(target, chance, context.view.width(target));
      }
    }
    context.add_reward(row.sum, rows, stored);
    row.rewards = stored.rewards;
    output.end_row(row);
  }
  const bool taken = output.end_node();
  output.end_batch();
  return taken;
}

}  // namespace probdp::detail
