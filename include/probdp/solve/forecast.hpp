#pragma once

#include "probdp/solve/monitor.hpp"

namespace probdp::detail {

/// For a view whose every reachable state is to be solved. One who sets max_states gets no guess.
void refuse_if_hopeless(View& view, Monitor& monitor, const Options& options);

}  // namespace probdp::detail
