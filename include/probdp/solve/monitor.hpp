// Limits, progress and cancellation.
#pragma once

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>

#include "probdp/solve/options.hpp"
#include "probdp/space/process.hpp"

namespace probdp::detail {

/// The least of the machine's memory, the container's limit and the address-space limit.
inline std::uint64_t available_memory() {
  static const std::uint64_t machine = [] {
    auto bytes = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    for (const char* path :
         {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
      if (std::uint64_t limit = 0; std::ifstream(path) >> limit) bytes = std::min(bytes, limit);
    }
    return bytes;
  }();
  rlimit limit{};
  return getrlimit(RLIMIT_AS, &limit) == 0 ? std::min<std::uint64_t>(machine, limit.rlim_cur)
                                           : machine;
}

inline std::uint64_t byte_limit(const Options& options) {
  return options.max_bytes != 0 ? options.max_bytes : available_memory() / 2;
}

/// The largest box that gets flat arrays.
inline std::uint64_t cell_limit(const Options& options) {
  return std::min<std::uint64_t>(byte_limit(options) / 17, first_sum_node / 2);
}

class Monitor {
 public:
  static constexpr std::uint64_t default_discovered = 50'000'000;
  /// Transitions followed, in the cheapest arithmetic: about a day.
  static constexpr double most_work = 2e13;

  Monitor(const Options& options, const Process& process, std::int64_t steps)
      : options_(&options),
        process_(&process),
        max_bytes_(byte_limit(options)),
        max_states_(options.max_states != 0 ? options.max_states : no_node),
        max_discovered_(options.max_states != 0 ? options.max_states : default_discovered) {
    progress_.steps = steps;
  }

  /// Of one step of a general method that follows `edges` transitions.
  static double layer_cost(double edges) { return 2 * edges + 25; }

  std::uint64_t max_bytes() const { return max_bytes_; }
  std::uint64_t max_states() const { return max_states_; }
  std::uint64_t max_discovered() const { return max_discovered_; }
  std::uint64_t states() const { return progress_.states; }

  /// A run that has gone so far, in steps or in work, is taken to go on to its step limit.
  bool is_long_run(std::int64_t step) const { return step >= 4096 || spent_ > 1e8; }

  /// Lowers the default limit on discovered states; `why` joins the message.
  void expect_few_states(std::uint64_t most, std::string why) {
    if (options_->max_states != 0) return;
    max_discovered_ = most;
    why_ = std::move(why);
  }

  void limit_states(std::uint64_t most) { max_states_ = std::min(max_states_, most); }

  /// For an attempt that is worth only so much work.
  void set_budget(double work) { budget_ = work; }

  void set_step(std::int64_t step) { progress_.step = step; }

  /// Records that `count` states are held at once.
  void hold_states(std::uint64_t count) {
    progress_.states = std::max(progress_.states, count);
    if (count > max_states_) too_many_states(max_states_);
  }

  /// Counts `work` operations, and now and then checks the memory in use, `bytes()`.
  void tick(std::uint64_t work, auto bytes) {
    if (work < credit_) [[likely]] {
      credit_ -= work;
      return;
    }
    check(work, bytes());
  }

  void check(std::uint64_t work, std::size_t solver_bytes) {
    spent_ += static_cast<double>(work) + interval;
    credit_ = interval;
    foresee(0);
    if (options_->max_states == 0 && process_->discovered() > max_discovered_) {
      too_many_states(max_discovered_);
    }
    reserve(static_cast<double>(solver_bytes));
    if (options_->progress && !options_->progress(progress_)) throw Cancelled();
  }

  bool fits(double solver_bytes) const {
    return solver_bytes + static_cast<double>(process_->bytes()) <= static_cast<double>(max_bytes_);
  }

  void reserve(double solver_bytes) const {
    if (fits(solver_bytes)) return;
    throw LimitError("the job needs more memory than the limit of " + std::to_string(max_bytes_) +
                     " bytes. Make the model smaller, use floating point or a modulus in place " +
                     "of exact fractions, or raise max_bytes (--max-bytes)");
  }

  /// Refuses a job whose remaining `work` would take days.
  void foresee(double work) const {
    if (work + spent_ > budget_) throw LimitError("the job is beyond its budget of work");
    if (work <= most_work) return;
    throw LimitError(
        "the job would take days. Use fewer steps or states, or floating point or a modulus in "
        "place of exact fractions");
  }

 private:
  static constexpr std::uint64_t interval = 1U << 14U;

  [[noreturn]] void too_many_states(std::uint64_t limit) const {
    throw LimitError("the model has more than the limit of " + std::to_string(limit) + " states. " +
                     why_ + ", or raise max_states (--max-states)");
  }

  const Options* options_;
  const Process* process_;
  std::uint64_t max_bytes_;
  std::uint64_t max_states_;
  std::uint64_t max_discovered_;
  std::string why_ = "Check that absorbing() ends every run, make the model smaller";
  std::uint64_t credit_ = 0;
  double spent_ = 0;
  double budget_ = std::numeric_limits<double>::infinity();
  Progress progress_;
};

}  // namespace probdp::detail
