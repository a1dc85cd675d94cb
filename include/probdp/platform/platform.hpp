// What the solvers ask of the system beyond POSIX. On Linux they use control groups and large
// pages. Elsewhere, or with PROBDP_PORTABLE defined, they do without them, and the answers are the
// same.
#pragma once

#include <cstddef>
#include <limits>
#include <string>

namespace probdp::detail {

/// What a process may use. Each is infinite if nothing is known to limit it.
struct Resources {
  double bytes = std::numeric_limits<double>::infinity();
  double cores = std::numeric_limits<double>::infinity();
};

/// Those of this process: the machine's memory, and the limits of any control group.
const Resources& own_resources();

/// The limits of a process's control group and of those above it, in either version. `listing`
/// names the groups of the process, whose folders are under `root`.
Resources read_control_groups(const std::string& listing, const std::string& root);

/// `COLUMNS`, or the width of the terminal at standard output, or else 80.
std::size_t terminal_columns();

/// A hint for memory not yet written. The first write to a page is slow, and large ones are fewer.
/// It covers the whole allocation, since one that is split could no longer grow in place.
void prefer_large_pages(void* data, std::size_t bytes);

/// A hint that all this memory is about to be written. Pages cost less when asked for together.
void provide_pages(void* data, std::size_t bytes);

}  // namespace probdp::detail
