#pragma once

#include "probdp/number/build.hpp"
#include "probdp/solve/listing.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE std::vector<Transition> list_row(View& view, const Explorer& explorer,
                                                      const Rows& rows, const Row& row) {
  std::vector<Transition> all;
  std::map<std::pair<std::uint32_t, Id>, std::size_t> places;
  const Constants& constants = view.constants();
  for (std::size_t e = row.first; e < row.last; ++e) {
    const Rational chance = constants.middle(rows.edges[e].chance);
    const Id reward = rows.edge_reward(e);
    for_each_state(view, rows.edges[e].target, [&](Node state) {
      const std::uint32_t to = explorer.entry_of(state);
      const auto [place, fresh] = places.try_emplace({to, reward}, all.size());
      fresh ? all.push_back({to, chance, constants.middle(reward)})
            : void(all[place->second].chance += chance);
    });
  }
  return all;
}

}  // namespace probdp::detail
