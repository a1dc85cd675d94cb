// The definition for entry.hpp.
#pragma once

#include "probdp/solve/entry.hpp"
#include "probdp/solve/modular.hpp"
#include "probdp/solve/policy.hpp"
#include "probdp/solve/truncation.hpp"

namespace probdp::detail {

template <Arithmetic::Kind Kind>
Solution solve(Process& process, const Request& request) {
  const DefaultFloatingPoint guard;
  Attempts attempts(process, request);
  if constexpr (Kind == Arithmetic::Kind::floating) {
    if (request.engine == Engine::paths) return list_paths_floating(attempts);
    Solution solution =
        request.options.negligible > 0 ? solve_truncated(attempts) : solve_floating(attempts);
    if (attempts.has_choices()) settle_doubts(attempts, solution);
    return solution;
  } else if constexpr (Kind == Arithmetic::Kind::exact) {
    return attempts.run(Fractions());
  } else {
    return solve_modular(attempts);
  }
}

}  // namespace probdp::detail
