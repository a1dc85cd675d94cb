// The code compiled with a model for solving in doubles.
#pragma once

#include "probdp/engine/direct/pull.hpp"
#include "probdp/engine/direct/push.hpp"

namespace probdp::detail {

template <bool ForPush, bool ForPull, class M>
Direct direct_of([[maybe_unused]] ModelProcess<M>& process) {
  constexpr bool steady = !Timed<M> && !HasTimedReward<M>;
  constexpr bool flat = HasSpace<M> && !HasMoves<M> && !HasAction<M>;
  Direct direct;
  if (fast_math_in_program) return direct;  // which would drop their tests for NaN
  if constexpr (steady && (ForPull || flat)) {
    direct.model = [&process] { return std::make_unique<DirectReader<M>>(process); };
  }
  if constexpr (ForPush && flat) {
    direct.push = [&process](std::int64_t steps, Monitor& monitor) {
      return FlatPush<M>::run(process, steps, monitor);
    };
  }
  if constexpr (ForPull && steady && !HasSteps<M>) {
    direct.pull = [&process](std::span<const Node> starts, Monitor& monitor) {
      return DirectSearch<M>::run(process, starts, monitor);
    };
  }
  return direct;
}

}  // namespace probdp::detail
