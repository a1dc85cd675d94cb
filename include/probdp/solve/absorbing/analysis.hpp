// Settles all that the graph of a component decides, before any arithmetic: which nodes are worth
// an infinity, and which can circle among themselves for free and so share one value. What remains
// has a policy that leaves, and any policy that does not is infinitely bad, so policy iteration
// works.
//
// "Good" is the infinity that the player wants, "bad" the other. A chain counts as maximising.
#pragma once

#include "probdp/solve/absorbing/endless.hpp"
#include "probdp/solve/absorbing/fold.hpp"

namespace probdp::detail {

class Analysis {
 public:
  /// Stands for the row of a free loop that is never left.
  static constexpr Local stay = none - 1;

  /// Node i of the system is member i. `beyond` has the infinities that each row leaves for, or is
  /// empty.
  template <Field F>
  Analysis(Context<F>& context, std::span<const Node> members, const System<F>& system, Sides sides,
           std::vector<Infinities> beyond, Players& players)
      : view_(context.view),
        must_stop_(context.options().must_stop),
        endless_worth_([&context](Signs rewards) { return endless_worth(context, rewards); }),
        members_(members),
        graph_(system),
        facts_(system.facts),
        beyond_(std::move(beyond)),
        sides_(std::move(sides)) {
    beyond_.resize(graph_.row_count());
    for (const Local node : graph_.nodes()) {
      if (chooses(node)) side_ = sides_[node];
    }
    search_.index();
    find_end_components(players, system.rows_that_stay());
    find_safe_rows();
    find_infinities();
  }

  /// About the most that one holds, with its searches.
  static std::size_t bytes_for(const Graph& graph) {
    constexpr std::size_t per_node = 96;
    constexpr std::size_t per_row = 16;
    constexpr std::size_t per_entry = 5;
    return per_node * graph.size() + per_row * graph.row_count() + per_entry * graph.targets.size();
  }

  Status status(Local node) const { return statuses_[node]; }
  /// +1 or -1 for a node that maximises or minimises.
  int side(Local node) const { return chooses(node) ? sides_[node] : side_; }
  /// The node that stands for all those of the same free loop.
  Local leader(Local node) const { return free_loops_[node] == none ? node : free_loops_[node]; }
  bool may_stay(Local node) const { return free_loops_[node] != none && !must_stop_; }

  /// Whether a row of a finite node is worth considering: safe, and not confined to its own loop.
  bool useful(Local row) const {
    const auto moves_on = [&](Local to) { return leader(to) != leader(search_.owner(row)); };
    return safe_[row] != 0 &&
           (facts_[row].leaves || std::ranges::any_of(graph_.successors(row), moves_on));
  }

  /// For each leader of finite nodes, a row (or `stay`) such that together they leave for sure.
  const Strategy& way_out() const { return way_out_; }

  /// A row for every node: the first that attains its value, unless that would keep a run in a free
  /// loop that it should leave. `best` marks the useful rows that attain it, and `stays` the
  /// leaders for which staying does.
  Strategy complete(const Flags& best, const Flags& stays) const {
    Strategy chosen = toward_good_;
    Flags firsts(graph_.row_count());
    for (const Local node : graph_.nodes()) {
      if (statuses_[node] == infinity_of(-side_)) chosen[node] = graph_.row_begin[node];
      if (statuses_[node] != Status::finite) continue;
      const Local row = std::min(first_of(node, best), first_of(node, free_rows_));
      firsts[row] = 1;
      if (best[row] != 0 || stays[leader(node)] != 0) chosen[node] = row;
    }
    search_.attract(chosen, firsts);
    for (const Local node : graph_.nodes()) {
      if (chosen[node] == none) chosen[node] = first_of(node, best);
    }
    search_.attract(chosen, free_rows_);
    return chosen;
  }

 private:
  bool chooses(Local node) const { return graph_.rows(node).size() > 1; }

  Local first_of(Local node, const Flags& flags) const {
    for (const Local row : graph_.rows(node)) {
      if (flags[row] != 0) return row;
    }
    return none;
  }

  /// Sets toward_good_ in the end components that are good to stay in, and finds the free loops.
  void find_end_components(Players& players, Flags inside) {
    const std::vector<Local> sets = search_.end_components(inside);
    std::vector<Signs> rewards(graph_.size());
    std::vector<Node> states(graph_.size(), no_node);
    for (const Local row : graph_.all_rows()) {
      const Local node = search_.owner(row);
      if (inside[row] == 0 || is_sum(members_[node])) continue;
      rewards[sets[node]] |= facts_[row].rewards();
      players.endless = states[sets[node]] = members_[node];
    }
    players.check(view_);

    toward_good_.assign(graph_.size(), none);
    free_rows_.assign(graph_.row_count(), 0);
    for (const Local row : graph_.all_rows()) {
      if (inside[row] == 0) continue;
      const Local node = search_.owner(row);
      require_one_sign(view_, states[sets[node]], rewards[sets[node]]);
      const Signs own = facts_[row].rewards();
      free_rows_[row] = own.any() ? 0 : 1;
      if (own.any() && endless_worth_(own) == side_) toward_good_[node] = row;
    }
    search_.attract(toward_good_, inside);
    free_loops_ = players.endless == no_node ? sets : search_.end_components(free_rows_);
    for (const Local node : graph_.nodes()) {
      const bool may_idle = free_loops_[node] != none && toward_good_[node] == none;
      if (may_idle && endless_worth_({}) == side_) toward_good_[node] = first_of(node, free_rows_);
    }
    search_.attract(toward_good_, inside);
  }

  /// The rows that a policy can use and still be sure to avoid the bad infinity.
  void find_safe_rows() {
    safe_.resize(graph_.row_count());
    for (const Local row : graph_.all_rows()) {
      safe_[row] = beyond_[row].has(-side_) ? 0 : 1;
    }
    Strategy chosen;
    std::vector<Local> nearest_first;
    do {
      search_.prune(safe_);
      chosen = toward_good_;
      for (const Local node : graph_.nodes()) {
        for (const Local row : graph_.rows(node)) {
          if (safe_[row] != 0 && facts_[row].leaves) chosen[node] = row;
        }
        if (may_stay(node)) chosen[node] = stay;
      }
      nearest_first = search_.attract(chosen, safe_);
    } while (search_.drop_rows_of_unchosen(chosen, safe_));
    way_out_.assign(graph_.size(), none);
    for (const Local node : std::views::reverse(nearest_first)) {
      way_out_[leader(node)] = chosen[node];
    }
  }

  /// Adds to `chosen` the nodes from which these rows can lead to the good infinity.
  void reach_good(Strategy& chosen, const Flags& usable) const {
    for (const Local row : graph_.all_rows()) {
      Local& choice = chosen[search_.owner(row)];
      if (usable[row] != 0 && beyond_[row].has(side_) && choice == none) choice = row;
    }
    search_.attract(chosen, usable);
  }

  void find_infinities() {
    Strategy at_any_risk = toward_good_;
    reach_good(at_any_risk, Flags(graph_.row_count(), 1));
    reach_good(toward_good_, safe_);
    statuses_.assign(graph_.size(), Status::finite);
    for (const Local node : graph_.nodes()) {
      if (toward_good_[node] != none) {
        statuses_[node] = infinity_of(side_);
      } else if (first_of(node, safe_) == none) {
        const bool has_both = at_any_risk[node] != none;
        const Node at = members_[node];
        if (has_both && !is_sum(at)) reject_both_infinities("state " + view_.name(at));
        statuses_[node] = has_both ? Status::both_infinities : infinity_of(-side_);
      }
    }
  }

  const View& view_;
  bool must_stop_;
  std::function<int(Signs)> endless_worth_;
  std::span<const Node> members_;
  const Graph& graph_;
  std::span<const RowFacts> facts_;
  std::vector<Infinities> beyond_;
  Sides sides_;
  int side_ = 1;
  GraphSearch search_{graph_};

  Strategy toward_good_;
  Flags free_rows_;
  std::vector<Local> free_loops_;
  Flags safe_;
  Strategy way_out_;
  std::vector<Status> statuses_;
};

}  // namespace probdp::detail
