// The values and decisions of a component that has a cycle, or leads to an infinity.
#pragma once

#include "probdp/solve/absorbing/analysis.hpp"
#include "probdp/solve/absorbing/search.hpp"
#include "probdp/solve/absorbing/system_solver.hpp"

namespace probdp::detail {

/// One serves all the components of a pull.
template <Field F>
class PullComponent {
 public:
  using Value = typename F::Value;
  using Rows = typename Context<F>::Rows;
  using Members = Component<F, Values<F>>;

  /// `policy` may be null.
  PullComponent(Context<F>& context, Values<F>& values, Players& players, Table<Decision>* policy)
      : context_(context), values_(values), players_(players), policy_(policy) {}

  CycleNote note;

  /// Returns its work.
  std::uint64_t solve(const Members& component) {
    if (!solve_if_transient(component)) solve_after_analysis(component);
    constexpr std::uint64_t passes = 16;  // over the edges: a few each to solve and to improve
    return passes * (system_.targets.size() + system_.row_count() + 1) *
           context_.cost(values_[component.nodes[0]]);
  }

 private:
  /// The usual case: runs leave whatever is chosen, and only for finite values. Member i is node i.
  bool solve_if_transient(const Members& component) {
    begin(component.size());
    const bool choices = context_.view.has_choices();
    const auto place = [&](Node node) { return component.local(node); };
    component.for_each_member([&](Local i, const Rows& rows, RowSpan span) {
      for (std::uint32_t r = span.first; r < span.last; ++r) add_row(rows, rows.rows[r], place);
      system_.close_node();
      if (is_sum(component.nodes[i])) system_.is_normalized = false;
      if (choices) cycle_.sides.push_back(span.size() > 1 ? side_of(component.nodes[i]) : 1);
    });
    const bool leaves = system_.has_choices() ? system_.always_leaves(flags_)
                                              : std::ranges::find(system_.leaves, 1) != system_.leaves.end();
    if (meets_infinity_ || !leaves) return false;
    players_.check(context_.view);
    cycle_.always_leaves = true;
    guess_strategy();
    solve_system();
    for (Local i = 0; policy_ != nullptr && i < component.size(); ++i) {
      if (!is_sum(component.nodes[i])) (*policy_)[component.nodes[i]] = decision(i);
      }
    for (Local i = 0; i < component.size(); ++i) set_value(component.nodes[i], std::move(cycle_.x[i]));
    return true;
  }

  void begin(Local size) {
    constexpr double edges_per_node = 4;
    if (size > tuning.large_component) {
      context_.monitor.reserve(edges_per_node * size *
                               static_cast<double>(2 * sizeof(Value) + 16 + context_.field.heap_bytes({})));
    }
    system_.clear();
    cycle_.sides.clear();
    cycle_.widest_beyond = 0;
    meets_infinity_ = false;
  }

  int side_of(Node state) {
    const bool maximizes = context_.source().maximizes(state);
    players_.add(maximizes);
    return maximizes ? 1 : -1;
  }

  void add_row(const Rows& rows, const typename Context<F>::Row& row, auto place) {
    RowSum<F> gain(context_.numbers, row);
    system_.add_row(context_, rows, row, place, [&](const auto& edge) {
      const Entry<F>* beyond = values_.finite(edge.target);
      meets_infinity_ = meets_infinity_ || beyond == nullptr;
      if (beyond == nullptr) return;
      gain.add(edge.chance, beyond->get());
      if constexpr (std::same_as<F, Balls<double>>)
        cycle_.widest_beyond = std::max(cycle_.widest_beyond, beyond->get().rad);
    });
    context_.add_reward(gain, rows, row);
    system_.gains.push_back(gain.total());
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
    if (is_sum(node)) x = product(context_.field, x, context_.numbers.count(context_.view.width(node)));
    context_.field.settle(x);
    values_.set(node, std::move(x));
  }

  void solve_after_analysis(const Members& component) {
    note_method(Method::analysis);
    const Rows& rows = component.read_all();
    const Analysis analysis(context_, component, rows, players_, [&](Node n) { return values_.status(n); });
    build(component, rows, analysis);
    cycle_.always_leaves = !system_.has_choices() || system_.always_leaves(flags_);
    if (!system_.has_choices()) cycle_.strategy.clear();
    if (system_.size() != 0) solve_system();
    if (policy_ != nullptr) record(component, analysis);
    for (Local i = 0; i < component.size(); ++i) {
      analysis.status(i) == Status::finite ? set_value(component.nodes[i], cycle_.x[places_[i]])
                                           : values_.set_infinite(component.nodes[i], analysis.status(i));
    }
  }

  /// One node of the system for each leader of finite members.
  void build(const Members& component, const Rows& rows, const Analysis& analysis) {
    begin(component.size());
    system_.is_normalized = false;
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
      const Local local = component.local(node);
      return local == none ? none : places_[local];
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
    system_.add_row(context_, leaving, leaving.rows[0], [](Node /*any*/) { return none; }, [](const auto& /*edge*/) {});
    system_.gains.emplace_back();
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
  Values<F>& values_;
  Players& players_;
  Table<Decision>* policy_;
  Cycle<F> cycle_;
  System<F>& system_ = cycle_.system;
  SystemSolver<F> solver_{context_, cycle_};
  bool meets_infinity_ = false;
  Flags flags_;

  // After an analysis.
  std::vector<Local> places_;   // of each member in the system; none if it is infinite
  std::vector<Local> leaders_;  // by node of the system
  std::vector<Local> origins_;  // by row of the system: its row in the analysis
};

}  // namespace probdp::detail
