// The histograms of the stopping time and of the total reward. Either may have values without end,
// so each is listed up to a cut, which doubles until little or nothing lies beyond it.
#pragma once

#include <map>

#include "probdp/engine/histogram.hpp"

namespace probdp::detail {

/// For the distribution of an amount.
void require_no_discount(const Problem& problem);

/// For the chance of stopping in each state.
Problem for_stops(Problem problem);

/// Calls `attempt(cut, budget)` with the cut `reach` or, with none, until enough is listed.
Histogram<std::int64_t> extend_cut(
    std::optional<std::int64_t> reach, double unlisted,
    const std::function<Histogram<std::int64_t>(std::int64_t, double)>& attempt);

Histogram<std::int64_t> time_histogram(const Problem& asked, std::optional<std::int64_t> reach);

/// Groups where a push stops by `key_of(node)`, which may give nothing for "later".
template <class Key>
Histogram<Key> group_stops(const Solution& solution, const Arithmetic& arithmetic, auto key_of) {
  Histogram<Key> all(arithmetic);
  all.later = all.never = solution.endless;
  std::map<Key, Answer> bins;
  for (const Node node : solution.columns[0]->states()) {
    const std::optional<Key> key = key_of(node);
    Answer& sum =
        key ? bins.try_emplace(*key, zero_in(all.arithmetic.kind)).first->second : all.later;
    sum = add(sum, solution.columns[0]->at(node), all.arithmetic);
  }
  all.bins.assign(bins.begin(), bins.end());
  all.describe(solution);
  return all;
}

/// The same by `key_of(state)`, for a problem on an M.
template <class Key, class M>
Histogram<Key> group_states(const Problem& problem, auto key_of) {
  const Solution solution = solve(for_stops(problem));
  return group_stops<Key>(solution, problem.arithmetic, [&](Node node) {
    return key_of(source_of<M>(problem).store()->state(node));
  });
}

/// Calls `visit(node, rows)` with the one row, rewards and all, of each node that can be reached
/// and is not absorbing. The model is known to be finite.
void for_each_reachable_row(const Problem& problem,
                            const std::function<void(Node, const Rows&)>& visit);

Histogram<std::int64_t> reward_histogram(Problem problem, std::optional<std::int64_t> reach);

}  // namespace probdp::detail
