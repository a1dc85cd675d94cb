// The values and decisions of a component that has a cycle, or leads to an infinity.
#pragma once

#include "probdp/solve/absorbing/certainty.hpp"
#include "probdp/solve/absorbing/reduction.hpp"
#include "probdp/solve/absorbing/system_solver.hpp"
#include "probdp/solve/context.hpp"

namespace probdp::detail {

/// One serves all the components of a pull.
template <Field F>
class PullComponent {
 public:
  using Value = typename F::Value;

  PullComponent(Context<F>& context, Fold<F>& fold) : context_(context), fold_(fold) {}

  CycleNote note;

  /// For the fold to write equations into.
  Cycle<F>& begin() {
    cycle_.clear();
    cycle_.widest_beyond = 0;
    return cycle_;
  }

  /// The fold's members are a component. Under `may_settle` it may solve only those that are worth
  /// exactly 0 or 1, and leave the rest unseen.
  void solve_component(bool may_settle) {
    if (!number_targets()) return solve_after_analysis(take_out_infinities());
    const std::size_t before = bytes();
    if (may_settle && settle()) return;
    const Monitor::Hold held(context_.monitor, bytes() - before);
    const bool is_transient =
        system_.has_choices()
            ? cycle_.leaves_whatever_is_chosen()
            : std::ranges::any_of(system_.facts, [](RowFacts f) { return f.leaves; });
    if (!is_transient) return solve_after_analysis({});
    guess_strategy();
    note.add(system_, solver_.solve(Direction::values));
    store();
  }

  /// The fold's members are a block: any number of components. False if it is better to find those
  /// first.
  bool solve_block() {
    if (is_unwieldy_block() || !number_targets() || !cycle_.leaves_whatever_is_chosen())
      return false;
    guess_strategy();
    const std::optional<Method> method = system_.has_choices()
                                             ? solver_.solve(Direction::values)
                                             : solver_.solve_if_thin(Direction::values);
    if (!method || blurs_a_certainty()) return false;
    note_method(Method::block);
    note.add(system_, *method);
    store();
    return true;
  }

  bool is_unwieldy_block() const {
    constexpr std::size_t most_entries_per_node = 16;
    return (system_.has_choices() && system_.size() > tuning.most_choosing_block) ||
           system_.targets.size() > tuning.most_held_edges + most_entries_per_node * system_.size();
  }

  /// Takes back the marks of a block that is given up.
  void unmark(std::span<const Node> members) {
    for (const Node node : members) values_.mark(node) = unseen;
    for (const Node node : fold_.awaited_nodes) {
      if (values_.mark_of(node) == Fold<F>::awaited_mark) values_.mark(node) = unseen;
    }
  }

  /// Of the last component or block.
  std::uint64_t work() const {
    constexpr std::uint64_t passes = 16;  // over the edges: a few each to solve and to improve
    return passes * (system_.targets.size() + system_.row_count() + 1) *
           context_.cost(values_[fold_.members[0]]);
  }

  /// Storage is kept, so the largest component so far counts.
  std::size_t bytes() const {
    constexpr std::size_t lists_of_nodes = 3;  // the members, those awaited, and a strategy
    most_bytes_ = std::max(most_bytes_,
                           system_.bytes(context_.field) + lists_of_nodes * fold_.members.bytes());
    return most_bytes_ + cycle_.bytes() + certainties_.bytes();
  }

 private:
  /// False if an equation needs a node that is worth an infinity.
  bool number_targets() {
    const auto values = values_.reader();
    NodeMark highest = 0;
    for (const std::size_t entry : paced(system_.targets.size())) {
      Local& target = system_.targets[entry];
      const NodeMark mark = values.mark_of(target);
      highest = std::max(highest, mark);
      target = mark - 1;
    }
    return highest < first_closed;
  }

  /// Makes exits of the entries for infinite nodes, and returns those of each row.
  std::vector<Infinities> take_out_infinities() {
    std::vector<Infinities> beyond(system_.row_count());
    Local kept = 0;
    for (Local entry = 0; const Local row : system_.all_rows()) {
      for (; entry < system_.entry_begin[row + 1]; ++entry) {
        if (const Local target = system_.targets[entry]; target >= system_.size()) {
          beyond[row].add(Values<F>::status_of(target + 1));
          system_.facts[row].leaves = true;
        } else {
          system_.targets[kept] = target;
          std::swap(system_.weights[kept++], system_.weights[entry]);
        }
      }
      system_.entry_begin[row + 1] = kept;
    }
    system_.targets.shrink(kept);
    system_.weights.resize(kept);
    return beyond;
  }

  /// Residues have no use for it, and a residue of 1 could stand for another number.
  bool settle() {
    if constexpr (ResidueField<F>) {
      return false;
    } else {
      if (!certainties_.settle()) return false;
      note_method(Method::certainties);
      for (const Local i : system_.nodes()) {
        const Node node = fold_.members[i];
        const auto [row, is_one] = certainties_[i];
        if (row == none) {
          values_.erase(node);
          continue;
        }
        values_.set(node, is_one ? context_.numbers.count(context_.view.width(node)) : Value{});
        if (policy_ != nullptr && !is_sum(node))
          (*policy_)[node] = {.action = row - system_.row_begin[i], .made = true};
      }
      return true;
    }
  }

  /// Bounds on a whole block do not show that some of its components are worth exactly 0 or 1.
  bool blurs_a_certainty() const {
    if constexpr (BallField<F>) {
      const bool may_pay_one =
          std::ranges::any_of(system_.facts, [](RowFacts f) { return f.leaves && f.exits_at_one; });
      return std::ranges::any_of(cycle_.x, [&](const Value& x) {
        return (x.mid == 0.0 && x.rad != 0.0) || (may_pay_one && may_be_one<F>(x));
      });
    }
    return false;
  }

  /// Member i is node i.
  [[gnu::flatten]] void store() {
    const Buffer<Node>& members = fold_.members;
    if (policy_ != nullptr) {
      for (const Local i : system_.nodes()) {
        if (!is_sum(members[i])) (*policy_)[members[i]] = decision(i);
      }
    }
    for (const Local i : system_.nodes()) set_value(members[i], std::move(cycle_.x[i]));
  }

  /// Neighbouring components often have the same shape, and much the same best strategy.
  void guess_strategy() {
    Strategy& strategy = cycle_.strategy;
    strategy.resize(system_.has_choices() ? system_.size() : 0);
    for (Local node = 0; node < strategy.size(); ++node) {
      if (strategy[node] < system_.row_begin[node] || strategy[node] >= system_.row_begin[node + 1])
        strategy[node] = system_.row_begin[node];
    }
  }

  Standing standing(Local node, Local row) const {
    return row == row_of(cycle_.strategy, node) ? Standing::as_good : solver_.standing(node, row);
  }

  Decision decision(Local node) const {
    Decision found;
    for (const Local row : system_.rows(node)) {
      const Standing its = standing(node, row);
      found.doubtful = found.doubtful || its == Standing::in_doubt;
      if (its == Standing::as_good && !std::exchange(found.made, true))
        found.action = row - system_.row_begin[node];
    }
    return found;
  }

  /// `x` is the node's unknown.
  void set_value(Node node, Value x) {
    if (is_sum(node))
      x = product(context_.field, x, context_.numbers.count(context_.view.width(node)));
    context_.field.settle(x);
    values_.set(node, std::move(x));
  }

  /// `beyond` is by row, or else empty.
  void solve_after_analysis(std::vector<Infinities> beyond) {
    note_method(Method::analysis);
    const std::span<const Node> members = fold_.members;
    std::swap(whole_, system_);
    const Monitor::Hold held(context_.monitor,
                             whole_.bytes(context_.field) + Analysis::bytes_for(whole_));
    const Analysis analysis(context_, members, whole_, cycle_.sides, std::move(beyond),
                            fold_.players);
    reduction_.build(context_, whole_, analysis, cycle_);
    if (system_.size() != 0) note.add(system_, solver_.solve(Direction::values));
    if (policy_ != nullptr) record(analysis);
    for (const Local i : whole_.nodes()) {
      analysis.status(i) == Status::finite ? set_value(members[i], cycle_.x[reduction_.places[i]])
                                           : values_.set_infinite(members[i], analysis.status(i));
    }
  }

  void record(const Analysis& analysis) const {
    const auto& [places, leaders, origins] = reduction_;
    Flags best(whole_.row_count());
    Flags stays(whole_.size());
    Flags doubts(leaders.size());
    for (const Local place : system_.nodes()) {
      for (const Local row : system_.rows(place)) {
        const Standing found = standing(place, row);
        if (found == Standing::in_doubt) doubts[place] = 1;
        if (found != Standing::as_good) continue;
        (origins[row] == Analysis::stay ? stays[leaders[place]] : best[origins[row]]) = 1;
      }
    }
    const Strategy rows = analysis.complete(best, stays);
    for (const Local i : whole_.nodes()) {
      if (is_sum(fold_.members[i])) continue;
      (*policy_)[fold_.members[i]] = {.action = rows[i] - whole_.row_begin[i],
                                      .made = true,
                                      .doubtful = places[i] != none && doubts[places[i]] != 0};
    }
  }

  Context<F>& context_;
  Fold<F>& fold_;
  Values<F>& values_ = fold_.values;
  Table<Decision>* policy_ = fold_.policy;
  Cycle<F> cycle_;
  System<F>& system_ = cycle_.system;
  SystemSolver<F> solver_{context_, cycle_};
  Certainties<F> certainties_{context_, fold_, cycle_};

  mutable std::size_t most_bytes_ = 0;

  // For an analysis, the system as it was written.
  System<F> whole_;
  Reduction reduction_;
};

}  // namespace probdp::detail
