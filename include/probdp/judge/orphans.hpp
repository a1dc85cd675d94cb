// Ends the processes that others leave behind.
#pragma once

#include <algorithm>
#include <csignal>

#include "probdp/judge/posix.hpp"
#include "probdp/platform/processes.hpp"

namespace probdp::detail::judge {

/// While it lives, this process adopts every descendant that loses its parent. At the end it kills
/// all of its children, but for those that it had at the start.
class Orphanage {
 public:
  Orphanage() : spared_(children()) { adopt_orphans(true); }
  Orphanage(const Orphanage&) = delete;
  Orphanage& operator=(const Orphanage&) = delete;
  ~Orphanage() {
    while (end_one_generation()) {
    }
    adopt_orphans(false);
  }

 private:
  /// Listing them is slow, and mostly there are none.
  static std::vector<pid_t> children() {
    siginfo_t ignored{};
    const bool has_any = waitid(P_ALL, 0, &ignored, WEXITED | WNOHANG | WNOWAIT) == 0;
    return has_any ? own_children() : std::vector<pid_t>();
  }

  /// Their own children are adopted in turn. False if there was none that may be ended.
  bool end_one_generation() const {
    std::vector<pid_t> killed;
    for (const pid_t child : children()) {
      const bool is_spared = std::ranges::find(spared_, child) != spared_.end();
      if (!is_spared && kill(child, SIGKILL) == 0) killed.push_back(child);
    }
    for (const pid_t child : killed) reap(child);
    return !killed.empty();
  }

  std::vector<pid_t> spared_;
};

}  // namespace probdp::detail::judge
