// What the judge asks of the system beyond POSIX. Without it, as under PROBDP_PORTABLE, a process
// that leaves a solution's process group is not found, and every core that is online is used.
#pragma once

#include <sys/types.h>

#include <vector>

namespace probdp::detail {

/// How many cores this process may run on at once.
int usable_cores();

/// While it is on, any descendant whose parent ends becomes a child of this process.
void adopt_orphans(bool on);

/// This process gets SIGTERM when its parent ends, even by a signal that cannot be caught.
void end_with_parent();

/// Both those that it started and those that it adopted.
std::vector<pid_t> own_children();

}  // namespace probdp::detail
