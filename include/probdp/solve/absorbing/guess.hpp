// A first strategy for a slow field, from doubles.
#pragma once

#include "probdp/solve/absorbing/cycle.hpp"
#include "probdp/solve/absorbing/policy_iteration.hpp"

namespace probdp::detail {

/// Makes the strategy best as far as doubles show, for rounds in a slower field to prove or mend.
template <Field F>
void guess_best(Monitor& monitor, Cycle<F>& cycle) {
  using Doubles = Balls<double>;
  const auto in_double = [](const auto& x) {
    if constexpr (std::same_as<F, Fractions>) {
      return F::is_zero(x) ? 0 : F::approximate(x);
    } else if constexpr (requires { x.mid; }) {
      return to_double(x.mid);
    } else {
      return to_double(x);
    }
  };
  System<Doubles> system;
  static_cast<Graph&>(system) = cycle.system;
  for (const auto& x : cycle.system.weights) system.weights.push_back(in_double(x));
  for (const auto& x : cycle.system.exits) system.exits.push_back(in_double(x));
  for (const auto& x : cycle.system.gains) system.gains.push_back({in_double(x), 0});
  const Doubles field;
  const Monitor::Hold held(monitor, system.bytes(field));
  system.is_normalized = false;
  system.normalize(field);
  system.facts = cycle.system.facts;
  PolicyIteration<Doubles> policies(field, monitor, system);
  Strategy strategy = cycle.strategy;
  Buffer<double> x;
  try {
    policies.begin(Direction::values);
    policies.run(system.gains, cycle.sides, strategy, x);
  } catch (const NeedsPrecision&) {
    return;
  }
  if (std::ranges::count(cycle.leaving_part(strategy), none) == 0)
    cycle.strategy = std::move(strategy);
}

}  // namespace probdp::detail
