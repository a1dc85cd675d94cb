#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "probdp/model/chance.hpp"
#include "probdp/source/pulse.hpp"

namespace probdp {

/// How far a solve has come.
struct Progress {
  std::uint64_t states = 0;  ///< States met so far.
  std::int64_t step = 0;     ///< Steps done, under a step limit.
  std::int64_t steps = 0;    ///< The step limit, or 0.
};

struct Options {
  /// The step limit. Unset means the model's `steps()`, or without that, until absorption.
  std::optional<std::int64_t> steps = std::nullopt;
  /// A run that never stops is worth an infinite amount. No effect under a step limit.
  bool must_stop = false;
  /// The target for upper() - lower(), relative to E[sum of |reward| + |payoff|].
  double tolerance = 1e-9;
  /// For work that does not call the model. 0 means as many as the process may use. Results do not
  /// depend on it.
  int threads = 0;
  /// The most states to hold. 0 means all those of a flat box and 50 million others.
  std::uint64_t max_states = 0;
  /// The most memory to use, as estimated. 0 means half of what the process may have.
  std::uint64_t max_bytes = 0;
  /// Keep the table of every step, for `at`, `action` and `chance` with a step.
  bool keep_steps = false;
  /// Called now and then from the calling thread. Returning false throws `Cancelled`.
  std::function<bool(const Progress&)> progress = nullptr;
  /// For endless state spaces, in floating point: the chance that may be left unexplored. 0 is off.
  double negligible = 0;
  /// Bounds on the value of every state, which cover what `negligible` leaves out. Without these or
  /// the model's own `bounds`, a truncated value has infinite bounds.
  std::optional<Bounds> value_range = std::nullopt;
  /// Pull solves every cell of the box, or every state of a file, whether or not it can be reached.
  /// You vouch that each is safe to expand.
  bool every_state = false;
};

namespace detail {

void report(const Options& options, const Progress& progress);

/// One that reports `progress`, as it is at the time. Both arguments must outlive it.
Pulse pulse_for(const Options& options, const Progress& progress);

}  // namespace detail
}  // namespace probdp
