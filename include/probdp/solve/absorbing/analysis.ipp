#pragma once

#include "probdp/number/build.hpp"
#include "probdp/solve/absorbing/analysis.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE std::size_t Analysis::bytes_for(const Graph& graph) {
  constexpr std::size_t per_node = 96;
  constexpr std::size_t per_row = 16;
  constexpr std::size_t per_entry = 5;
  return per_node * graph.size() + per_row * graph.row_count() + per_entry * graph.targets.size();
}

PROBDP_COMPILED_ONCE Strategy Analysis::complete(const Flags& best, const Flags& stays) const {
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

inline Local Analysis::first_of(Local node, const Flags& flags) const {
  for (const Local row : graph_.rows(node)) {
    if (flags[row] != 0) return row;
  }
  return none;
}

PROBDP_COMPILED_ONCE void Analysis::find_end_components(Players& players, Flags inside) {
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

PROBDP_COMPILED_ONCE void Analysis::find_safe_rows() {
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

inline void Analysis::reach_good(Strategy& chosen, const Flags& usable) const {
  for (const Local row : graph_.all_rows()) {
    Local& choice = chosen[search_.owner(row)];
    if (usable[row] != 0 && beyond_[row].has(side_) && choice == none) choice = row;
  }
  search_.attract(chosen, usable);
}

PROBDP_COMPILED_ONCE void Analysis::find_infinities() {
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

}  // namespace probdp::detail
