#pragma once

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "probdp/number/build.hpp"
#include "probdp/platform/platform.hpp"
#include "probdp/platform/processes.hpp"

#if defined(__linux__) && !defined(PROBDP_PORTABLE)

#include <sched.h>
#include <sys/prctl.h>

namespace probdp::detail {

PROBDP_COMPILED_ONCE int usable_cores() {
  cpu_set_t allowed;
  const long cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                         ? CPU_COUNT(&allowed)
                         : sysconf(_SC_NPROCESSORS_ONLN);
  return static_cast<int>(std::min(static_cast<double>(cores), own_resources().cores));
}

PROBDP_COMPILED_ONCE void adopt_orphans(bool on) { prctl(PR_SET_CHILD_SUBREAPER, on ? 1UL : 0UL); }

PROBDP_COMPILED_ONCE void end_with_parent() {
  prctl(PR_SET_PDEATHSIG, static_cast<unsigned long>(SIGTERM));
}

/// A process's `stat` reads "PID (NAME) STATE PARENT ...", and its name may hold any character.
PROBDP_COMPILED_ONCE std::vector<pid_t> own_children() {
  std::vector<pid_t> children;
  std::error_code failure;
  for (std::filesystem::directory_iterator entry("/proc", failure), end; !failure && entry != end;
       entry.increment(failure)) {
    std::string stat;
    std::getline(std::ifstream(entry->path() / "stat"), stat, '\0');
    const std::size_t name_end = stat.rfind(')');
    if (name_end == std::string::npos) continue;
    char state = 0;
    pid_t parent = 0;
    std::istringstream(stat.substr(name_end + 1)) >> state >> parent;
    if (parent == getpid()) children.push_back(std::stoi(stat));
  }
  return children;
}

}  // namespace probdp::detail

#else

namespace probdp::detail {

PROBDP_COMPILED_ONCE int usable_cores() { return static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN)); }
PROBDP_COMPILED_ONCE void adopt_orphans(bool /*on*/) {}
PROBDP_COMPILED_ONCE void end_with_parent() {}
PROBDP_COMPILED_ONCE std::vector<pid_t> own_children() { return {}; }

}  // namespace probdp::detail

#endif
