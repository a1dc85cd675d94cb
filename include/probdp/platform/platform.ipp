#pragma once

#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <fstream>

#include "probdp/number/build.hpp"
#include "probdp/platform/platform.hpp"

namespace probdp::detail {

/// A file that is missing, or says "max" or -1, sets no limit.
inline void apply_control_group(const std::string& folder, Resources& limits) {
  for (const char* name : {"/memory.max", "/memory.limit_in_bytes"}) {
    if (double limit = 0; std::ifstream(folder + name) >> limit)
      limits.bytes = std::min(limits.bytes, limit);
  }
  double quota = 0;
  double period = 0;
  std::ifstream(folder + "/cpu.max") >> quota >> period;
  std::ifstream(folder + "/cpu.cfs_quota_us") >> quota;
  std::ifstream(folder + "/cpu.cfs_period_us") >> period;
  if (quota > 0 && period > 0) limits.cores = std::min(limits.cores, std::ceil(quota / period));
}

PROBDP_COMPILED_ONCE Resources read_control_groups(const std::string& listing,
                                                   const std::string& root) {
  Resources limits;
  std::ifstream groups(listing);
  std::string number;
  std::string controllers;
  std::string path;
  while (std::getline(std::getline(std::getline(groups, number, ':'), controllers, ':'), path)) {
    std::string mount = root;
    if (!controllers.empty()) mount.append("/").append(controllers);
    for (; path.find('/') != std::string::npos; path.erase(path.rfind('/')))
      apply_control_group(mount + path, limits);
    apply_control_group(mount, limits);
  }
  return limits;
}

/// macOS and the BSDs give the count of pages too, though POSIX does not ask it of them.
inline double machine_bytes() {
#ifdef _SC_PHYS_PAGES
  if (const long pages = sysconf(_SC_PHYS_PAGES); pages > 0)
    return static_cast<double>(pages) * static_cast<double>(sysconf(_SC_PAGESIZE));
#endif
  constexpr double small_machine = 0x1p32;
  return small_machine;
}

#if defined(__linux__) && !defined(PROBDP_PORTABLE)

inline Resources own_control_groups() {
  return read_control_groups("/proc/self/cgroup", "/sys/fs/cgroup");
}

inline void advise(void* data, std::size_t bytes, int advice) {
  static const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::size_t before = reinterpret_cast<std::uintptr_t>(data) % page;
  madvise(static_cast<char*>(data) - before, bytes + before, advice);
}

PROBDP_COMPILED_ONCE void prefer_large_pages(void* data, std::size_t bytes) {
  constexpr std::size_t large_page = std::size_t{1} << 21U;
  constexpr std::size_t allocators_own = 8;  // after the last byte
  if (bytes > large_page) advise(data, bytes + allocators_own, MADV_HUGEPAGE);
}

PROBDP_COMPILED_ONCE void provide_pages(void* data, std::size_t bytes) {
  constexpr std::size_t worth_a_call = std::size_t{1} << 16U;
  constexpr int populate_write = 23;  // headers before Linux 5.14 lack its name
  if (bytes >= worth_a_call) advise(data, bytes, populate_write);
}

#else

inline Resources own_control_groups() { return {}; }

PROBDP_COMPILED_ONCE void prefer_large_pages(void* /*data*/, std::size_t /*bytes*/) {}
PROBDP_COMPILED_ONCE void provide_pages(void* /*data*/, std::size_t /*bytes*/) {}

#endif

PROBDP_COMPILED_ONCE std::size_t terminal_columns() {
  constexpr std::size_t usual = 80;
  const char* stated = std::getenv("COLUMNS");
  if (const std::size_t columns = stated == nullptr ? 0 : std::strtoul(stated, nullptr, 10);
      columns != 0)
    return columns;
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0 ? size.ws_col : usual;
}

PROBDP_COMPILED_ONCE const Resources& own_resources() {
  static const Resources own = [] {
    const Resources groups = own_control_groups();
    return Resources{std::min(groups.bytes, machine_bytes()), groups.cores};
  }();
  return own;
}

}  // namespace probdp::detail
