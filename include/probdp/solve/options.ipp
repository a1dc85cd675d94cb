#pragma once

#include "probdp/number/build.hpp"
#include "probdp/solve/options.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE void report(const Options& options, const Progress& progress) {
  if (options.progress && !options.progress(progress)) throw Cancelled();
}

PROBDP_COMPILED_ONCE Pulse pulse_for(const Options& options, const Progress& progress) {
  if (!options.progress) return Pulse(nullptr);
  return Pulse([&options, &progress] { report(options, progress); });
}

}  // namespace probdp::detail
