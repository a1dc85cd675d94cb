// A row as people and files want it: ranges spelled out, repeats merged, numbers exact.
#pragma once

#include <map>

#include "probdp/solve/explorer.hpp"

namespace probdp::detail {

struct Transition {
  std::uint32_t to;  // an entry of the Explorer
  Rational chance;
  Rational reward;  // for taking it, beyond that of the row
};

/// Edges merge if they have the same target and reward. `row` is of the last `rows` explored.
inline std::vector<Transition> list_row(View& view, const Explorer& explorer, const Rows& rows,
                                        const Row& row) {
  std::vector<Transition> all;
  std::map<std::pair<std::uint32_t, Id>, std::size_t> places;
  const Constants& constants = view.constants();
  for (std::size_t e = row.first; e < row.last; ++e) {
    const Rational chance = constants.exact(rows.edges[e].chance);
    const Id reward = rows.edge_reward(e);
    for_each_state(view, rows.edges[e].target, [&](Node state) {
      const std::uint32_t to = explorer.entry_of(state);
      const auto [place, fresh] = places.try_emplace({to, reward}, all.size());
      fresh ? all.push_back({to, chance, constants.exact(reward)})
            : void(all[place->second].chance += chance);
    });
  }
  return all;
}

}  // namespace probdp::detail
