// The Output that adds a state's equation to a cycle, with the known values folded into its gains.
#pragma once

#include "probdp/solve/absorbing/fold.hpp"

namespace probdp::detail {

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

    Number bare(Weight chance) {
      if constexpr (!HasOwnWeights<F>)
        more_ = std::max(more_, fold_.numbers.blur_in_system(chance));
      return bare_chance(fold_.numbers, chance, faint_);
    }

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

}  // namespace probdp::detail
