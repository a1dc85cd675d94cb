#pragma once

#include "probdp/engine/simulate.hpp"
#include "probdp/engine/simulator.hpp"
#include "probdp/number/build.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE Simulation simulate_problem(const Problem& problem, const Sampling& sampling) {
  Simulator simulator(problem, sampling);
  const Simulation result = simulator.run(10'000'000, 10'000'000);
  require_value(simulator.has_value());
  return result;
}

}  // namespace probdp::detail
