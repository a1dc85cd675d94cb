// How much memory and how many cores this process may use.
#pragma once

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <limits>
#include <string>

namespace probdp::detail {

/// The limits of a process's control group and of those above it, in either version.
struct ControlGroup {
  double bytes = std::numeric_limits<double>::infinity();
  double cores = std::numeric_limits<double>::infinity();

  /// `listing` names the groups of the process, whose folders are under `root`.
  static ControlGroup read(const std::string& listing, const std::string& root) {
    ControlGroup limits;
    std::ifstream groups(listing);
    std::string number;
    std::string controllers;
    std::string path;
    while (std::getline(std::getline(std::getline(groups, number, ':'), controllers, ':'), path)) {
      std::string mount = root;
      if (!controllers.empty()) mount.append("/").append(controllers);
      for (; path.find('/') != std::string::npos; path.erase(path.rfind('/')))
        limits.include(mount + path);
      limits.include(mount);
    }
    return limits;
  }

  static const ControlGroup& own() {
    static const ControlGroup limits = read("/proc/self/cgroup", "/sys/fs/cgroup");
    return limits;
  }

 private:
  /// A file that is missing, or says "max" or -1, sets no limit.
  void include(const std::string& folder) {
    for (const char* name : {"/memory.max", "/memory.limit_in_bytes"}) {
      if (double limit = 0; std::ifstream(folder + name) >> limit) bytes = std::min(bytes, limit);
    }
    double quota = 0;
    double period = 0;
    std::ifstream(folder + "/cpu.max") >> quota >> period;
    std::ifstream(folder + "/cpu.cfs_quota_us") >> quota;
    std::ifstream(folder + "/cpu.cfs_period_us") >> period;
    if (quota > 0 && period > 0) cores = std::min(cores, std::ceil(quota / period));
  }
};

/// The least of the machine's memory, the control group's, and the process's own limits.
inline std::uint64_t available_memory() {
  static const auto machine = static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  auto bytes = static_cast<std::uint64_t>(std::min(machine, ControlGroup::own().bytes));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0)
      bytes = std::min<std::uint64_t>(bytes, limit.rlim_cur);
  }
  return bytes;
}

}  // namespace probdp::detail
