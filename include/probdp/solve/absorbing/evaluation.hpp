// The Output that gives a state its value, if all that its rows lead to is known.
#pragma once

#include "probdp/solve/absorbing/fold.hpp"
#include "probdp/solve/best.hpp"

namespace probdp::detail {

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

    /// For a row that has nothing else. False if the target has no finite value yet.
    bool copy_value(Node target)
      requires std::same_as<F, Balls<double>>
    {
      copied_ = values_.finite(target);
      return copied_ != nullptr;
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
    const Entry<F>* copied_ = nullptr;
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
    if (row.copied_ != nullptr) return offer(row.copied_->get());
    if (row.loops_ && row.exits_ == 0) [[unlikely]] {  // its value follows from an analysis
      if (fold_.obstacle == Obstacle::none_met) fold_.obstacle = Obstacle::unknown_node;
      return;
    }
    rewards_ |= row.rewards;
    offer(row.value());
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
  void offer(Value value) {
    if (!maximizes_) {
      best_.value = std::move(value);
      return;
    }
    if constexpr (BallField<F>) {
      if (value.rad == 0.0) [[unlikely]] {
        if (certain_row_ == none && is_exactly<F>(value, *maximizes_ ? 1 : 0))
          certain_row_ = best_.offered();
      }
    }
    best_.offer(std::move(value));
  }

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

}  // namespace probdp::detail
