// How much memory a solve may use. `max_bytes` is as the options have it: 0 asks for the default.
#pragma once

#include <cstdint>

namespace probdp::detail {

/// The least of the machine's memory, the control group's, and the process's own limits.
std::uint64_t available_memory();

std::uint64_t byte_limit(std::uint64_t max_bytes);

/// Spares a small solve the system call that finds the limit.
bool is_surely_allowed(std::uint64_t max_bytes, double bytes);

/// Whether a box of so many cells gets flat arrays.
bool may_be_flat(std::uint64_t max_bytes, std::uint64_t cells);

}  // namespace probdp::detail
