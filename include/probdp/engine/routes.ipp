#pragma once

#include "probdp/engine/route_search.hpp"
#include "probdp/engine/routes.hpp"
#include "probdp/number/build.hpp"
#include "probdp/solve/spelled_out.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE Route find_route(const Problem& problem, bool shortest) {
  return RouteSearch(spelled_out(problem, Spelling::moves)).run(shortest);
}

PROBDP_COMPILED_ONCE Shared<Solution> solve_count(Problem problem, const Arithmetic& arithmetic) {
  problem.engine = Engine::push;
  problem.arithmetic = arithmetic;
  problem.question = Question::count;
  problem.options.keep_steps = false;
  Solution solution = solve(problem);
  solution.columns.clear();
  return share<Solution>(std::move(solution));
}

PROBDP_COMPILED_ONCE Buffer<Distance> node_distances(const Problem& asked) {
  const Problem problem = spelled_out(asked, Spelling::moves);
  View view(*problem.source, {.question = Question::nothing});
  Explorer explorer(view, problem.steps(), problem.options);
  explorer.start();
  Buffer<Distance> all;
  Table<std::uint8_t> listed;
  for (std::uint32_t i = 0; i < explorer.size(); ++i) {
    const Explorer::Entry entry = explorer[i];
    if (std::exchange(listed[entry.state], 1) == 0) all.push_back({entry.state, entry.step});
    if (!explorer.stops(i)) explorer.expand(i);
    explorer.other_bytes = all.bytes() + listed.bytes();
  }
  return all;
}

}  // namespace probdp::detail
