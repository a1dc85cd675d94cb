// The definition for entry.hpp.
#pragma once

#include "probdp/solve/entry.hpp"
#include "probdp/solve/modular.hpp"

namespace probdp::detail {

template <Arithmetic::Kind Kind>
Solution solve(Process& process, const Request& request) {
  const DefaultFloatingPoint guard;
  Attempts attempts(process, request);
  if constexpr (Kind == Arithmetic::Kind::floating) {
    return request.engine == Engine::paths ? list_paths_floating(attempts)
                                           : solve_floating(attempts);
  } else if constexpr (Kind == Arithmetic::Kind::exact) {
    return attempts.run(Fractions());
  } else {
    return solve_modular(attempts);
  }
}

}  // namespace probdp::detail
