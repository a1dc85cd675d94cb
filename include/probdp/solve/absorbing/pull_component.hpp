// The values and decisions of a component that has a cycle, or leads to an infinity.
#pragma once

#include "probdp/solve/absorbing/analysis.hpp"

#include "probdp/solve/absorbing/system_solver.hpp"

namespace probdp::detail {

/// One serves all the components of a pull.
template <Field F>
class PullComponent {
 public:
  using Value = typename F::Value;
  using Rows = typename Context<F>::Rows;

  PullComponent(Context<F>& context, Fold<F>& fold) : context_(context), fold_(fold) {}

  CycleNote note;

  /// For the fold to write equations into.
  Cycle<F>& begin() {
    system_.clear();
    cycle_.sides.clear();
    cycle_.widest_beyond = 0;
    return cycle_;
  }

  /// The fold's members are a component. Returns the work.
  std::uint64_t solve_component() {
    const bool is_transient =
        number_targets() && (system_.has_choices() ? system_.always_leaves(flags_)
                                                   : std::ranges::count(system_.leaves, true) != 0);
    if (system_.size() > tuning.large_component)
      context_.monitor.reserve(2 * static_cast<double>(bytes()));
    if (is_transient) {
      guess_strategy();
      solve_system();
      store();
    } else {
      solve_after_analysis({fold_.members});
    }
    return work();
  }

  /// The fold's members are a block: any number of components. Returns the work, or 0 if it is
  /// better to find those first.
  std::uint64_t solve_block() {
    if (is_unwieldy_block() || !number_targets()) return 0;

    if (!system_.always_leaves(flags_)) return 0;
    guess_strategy();
    const std::optional<Method> method = system_.has_choices()
                                             ? solver_.solve(Direction::values)
                                             : solver_.solve_if_thin(Direction::values);
    if (!method || blurs_a_zero()) return 0;
    note_method(Method::block);
    note.add(system_, *method);
    store();
    return work();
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

  std::size_t bytes() const {
    const std::size_t each = sizeof(Value) + context_.field.heap_bytes({}) + sizeof(Local);
    return (system_.targets.size() + 2 * system_.row_count()) * each;
  }

 private:
  /// False if an equation needs a node that is worth an infinity.
  bool number_targets() {
    const auto values = values_.reader();
    NodeMark highest = 0;
    for (Local& target : system_.targets) {
      const NodeMark mark = values.mark_of(target);
      highest = std::max(highest, mark);
      target = mark - 1;
    }
    return highest < first_closed;
  }

  /// Bounds on a whole block do not show that some of its components are worth exactly 0.
  bool blurs_a_zero() const {
    if constexpr (BallField<F>) {
      return std::ranges::any_of(cycle_.x,
                                 [](const Value& x) { return x.mid == 0.0 && x.rad != 0.0; });
    }
    return false;
  }

  std::uint64_t work() const {
    constexpr std::uint64_t passes = 16;  // over the edges: a few each to solve and to improve
    return passes * (system_.targets.size() + system_.row_count() + 1) *
           context_.cost(values_[fold_.members[0]]);
  }

  /// Member i is node i.
  [[gnu::flatten]] void store() {
    const Buffer<Node>& members = fold_.members;
    for (Local i = 0; policy_ != nullptr && i < members.size(); ++i) {
      if (!is_sum(members[i])) (*policy_)[members[i]] = decision(i);
    }
    for (Local i = 0; i < members.size(); ++i) set_value(members[i], std::move(cycle_.x[i]));
  }

  void add_row(const Rows& rows, const typename Context<F>::Row& row, auto place) {
    RowSum<F> gain(context_.numbers, row.faint);
    system_.add_row(context_, rows, row, place, [&](const auto& edge) {
      gain.add(edge.chance, values_[edge.target]);
      if constexpr (std::same_as<F, Balls<double>>)
        cycle_.widest_beyond = std::max(cycle_.widest_beyond, values_[edge.target].rad);
    });
    context_.add_reward(gain, rows, row);
    system_.gains.push_back(gain.total());
  }

  /// Neighbouring components often have the same shape, and much the same best strategy.
  void guess_strategy() {
    cycle_.always_leaves = true;
    Strategy& strategy = cycle_.strategy;
    strategy.resize(system_.has_choices() ? system_.size() : 0);
    for (Local node = 0; node < strategy.size(); ++node) {
      if (strategy[node] < system_.row_begin[node] || strategy[node] >= system_.row_begin[node + 1])
        strategy[node] = system_.row_begin[node];
    }
  }

  void solve_system() { note.add(system_, solver_.solve(Direction::values)); }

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

  void solve_after_analysis(const Members& component) {
    note_method(Method::analysis);
    const Rows& rows = read_all(component);
    const Analysis analysis(context_, component, rows, fold_.players, values_);
    build(component, rows, analysis);
    cycle_.always_leaves = !system_.has_choices() || system_.always_leaves(flags_);
    if (!system_.has_choices()) cycle_.strategy.clear();
    if (system_.size() != 0) solve_system();
    if (policy_ != nullptr) record(component, analysis);
    for (Local i = 0; i < component.size(); ++i) {
      analysis.status(i) == Status::finite
          ? set_value(component.nodes[i], cycle_.x[places_[i]])
          : values_.set_infinite(component.nodes[i], analysis.status(i));
    }
  }

  /// Member i has the i-th span. Its ranges are sum nodes, which may not all have been needed so
  /// far.
  const Rows& read_all(const Members& component) {
    rows_.clear();
    while (rows_.ends.size() < component.size()) {
      context_.read(component.nodes.subspan(rows_.ends.size()), 0, rows_);
      context_.monitor.tick(1, [&] { return rows_.bytes(); });
    }
    for (const auto& edge : rows_.edges) add_up(edge.target);
    return rows_;
  }

  /// Gives a value to a sum node that is unseen, and so has only states with finite values.
  void add_up(Node node) {
    if (values_.mark_of(node) != unseen) return;
    Value sum{};
    for (const Node child : context_.view.children(node)) {
      add_up(child);
      context_.field.add(sum, values_[child]);
    }
    values_.set(node, std::move(sum));
  }

  /// One node of the system for each leader of finite members.
  void build(const Members& component, const Rows& rows, const Analysis& analysis) {
    begin();
    cycle_.strategy.clear();
    leaders_.clear();
    origins_.clear();
    places_.assign(component.size(), none);
    std::vector<Local> next_member(component.size(), none);
    for (Local node = 0; node < component.size(); ++node) {
      const Local leader = analysis.leader(node);
      if (analysis.status(node) != Status::finite) continue;
      if (places_[leader] == none) {
        places_[leader] = static_cast<Local>(leaders_.size());
        leaders_.push_back(leader);
      }
      places_[node] = places_[leader];
      if (node != leader) next_member[node] = std::exchange(next_member[leader], node);
    }
    const auto place = [&](Node node) {
      const Local local = values_.mark_of(node) - 1;
      return local < component.size() ? places_[local] : none;
    };
    const auto add = [&](Local leader, Local row) {
      if (analysis.way_out()[leader] == row) cycle_.strategy.push_back(system_.row_count());
      origins_.push_back(row);
      row == Analysis::stay ? add_staying_row() : add_row(rows, rows.rows[row], place);
    };
    for (const Local leader : leaders_) {
      for (Local node = leader; node != none; node = next_member[node]) {
        for (const Local row : analysis.graph().rows(node)) {
          if (analysis.useful(row)) add(leader, row);
        }
      }
      if (analysis.may_stay(leader)) add(leader, Analysis::stay);
      system_.close_node();
      cycle_.sides.push_back(analysis.side(leader));
    }
  }

  /// Staying for ever is as good as leaving with nothing.
  void add_staying_row() {
    Rows leaving;
    leaving.add_edge(0, context_.numbers.one);
    leaving.close_row();
    system_.add_row(
        context_, leaving, leaving.rows[0], [](Node /*any*/) { return none; },
        [](const auto& /*edge*/) {});
    system_.gains.push_back({});
  }

  void record(const Members& component, const Analysis& analysis) const {
    Flags best(analysis.graph().row_count());
    Flags stays(component.size());
    Flags doubts(leaders_.size());
    for (const Local place : system_.nodes()) {
      for (const Local row : system_.rows(place)) {
        const Standing found = standing(place, row);
        if (found == Standing::in_doubt) doubts[place] = 1;
        if (found != Standing::as_good) continue;
        (origins_[row] == Analysis::stay ? stays[leaders_[place]] : best[origins_[row]]) = 1;
      }
    }
    const Strategy rows = analysis.complete(best, stays);
    for (Local i = 0; i < component.size(); ++i) {
      if (is_sum(component.nodes[i])) continue;
      (*policy_)[component.nodes[i]] = {.action = rows[i] - analysis.graph().row_begin[i],
                                        .made = true,
                                        .doubtful = places_[i] != none && doubts[places_[i]] != 0};
    }
  }

  Context<F>& context_;
  Fold<F>& fold_;
  Values<F>& values_ = fold_.values;
  Table<Decision>* policy_ = fold_.policy;
  Cycle<F> cycle_;
  System<F>& system_ = cycle_.system;
  SystemSolver<F> solver_{context_, cycle_};

  Flags flags_;

  // For an analysis.
  Rows rows_;
  std::vector<Local> places_;   // of each member in the system; none if it is infinite
  std::vector<Local> leaders_;  // by node of the system
  std::vector<Local> origins_;  // by row of the system: its row in the analysis
};

}  // namespace probdp::detail
