#pragma once

#include <sys/resource.h>

#include <algorithm>

#include "probdp/number/build.hpp"
#include "probdp/platform/platform.hpp"
#include "probdp/source/memory.hpp"
#include "probdp/source/table.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE std::uint64_t available_memory() {
  auto bytes = static_cast<std::uint64_t>(own_resources().bytes);
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0)
      bytes = std::min<std::uint64_t>(bytes, limit.rlim_cur);
  }
  return bytes;
}

PROBDP_COMPILED_ONCE std::uint64_t byte_limit(std::uint64_t max_bytes) {
  return max_bytes != 0 ? max_bytes : available_memory() / 2;
}

PROBDP_COMPILED_ONCE bool is_surely_allowed(std::uint64_t max_bytes, double bytes) {
  constexpr double least_default_limit = 1 << 20;
  return max_bytes == 0 && bytes <= least_default_limit;
}

PROBDP_COMPILED_ONCE bool may_be_flat(std::uint64_t max_bytes, std::uint64_t cells) {
  constexpr std::uint64_t bytes_per_cell = 17;
  return is_surely_allowed(max_bytes, static_cast<double>(cells) * bytes_per_cell) ||
         cells <=
             std::min<std::uint64_t>(byte_limit(max_bytes) / bytes_per_cell, first_sum_node / 2);
}

}  // namespace probdp::detail
