// Limits, progress and cancellation.
#pragma once

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>

#include "probdp/solve/options.hpp"
#include "probdp/source/view.hpp"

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

/// Spares a small solve the system call that finds the limit.
inline bool is_surely_allowed(const Options& options, double bytes) {
  constexpr double least_default_limit = 1 << 20;
  return options.max_bytes == 0 && bytes <= least_default_limit;
}

/// Whether a box of so many cells gets flat arrays.
inline bool may_be_flat(const Options& options, std::uint64_t cells) {
  constexpr std::uint64_t bytes_per_cell = 17;
  return is_surely_allowed(options, static_cast<double>(cells) * bytes_per_cell) ||
         cells <= std::min<std::uint64_t>(byte_limit(options) / bytes_per_cell, first_sum_node / 2);
}

class Monitor {
 public:
  static constexpr std::uint64_t default_discovered = 50'000'000;
  /// Transitions followed, in the cheapest arithmetic: about a day.
  static constexpr double most_work = 2e13;

  Monitor(const Options& options, const View& view, std::int64_t steps)
      : options_(&options),
        view_(&view),

        max_states_(options.max_states != 0 ? options.max_states : no_node),
        max_discovered_(most_discovered(options)) {
    progress_.steps = steps;
  }

  /// Of one step of a general method that follows `edges` transitions.
  static double layer_cost(double edges) { return 2 * edges + 25; }

  static std::uint64_t most_discovered(const Options& options) {
    return options.max_states != 0 ? options.max_states : default_discovered;
  }

  std::uint64_t max_bytes() const {
    if (max_bytes_ == 0) max_bytes_ = byte_limit(*options_);
    return max_bytes_;
  }
  std::uint64_t max_states() const { return max_states_; }

  std::uint64_t states() const { return progress_.states; }

  /// A run that has gone so far, in steps or in work, is taken to go on to its step limit.
  bool is_long_run(std::int64_t step) const { return step >= 4096 || spent_ > 1e8; }

  /// Lowers the default limit on discovered states; `why` joins the message.
  void expect_few_states(std::uint64_t most, const char* why) {
    if (options_->max_states != 0) return;
    max_discovered_ = most;
    why_ = why;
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

  [[gnu::noinline, gnu::cold]] void check(std::uint64_t work, std::size_t solver_bytes) {
    spent_ += static_cast<double>(work) + interval;
    credit_ = interval;
    foresee(0);
    if (options_->max_states == 0 && view_->source().discovered() > max_discovered_) {
      too_many_states(max_discovered_);
    }
    reserve(static_cast<double>(solver_bytes));
    if (options_->progress && !options_->progress(progress_)) throw Cancelled();
  }

  bool fits(double solver_bytes) const {
    const double bytes = solver_bytes + static_cast<double>(view_->bytes());
    return is_surely_allowed(*options_, bytes) || bytes <= static_cast<double>(max_bytes());
  }

  void reserve(double solver_bytes) const {
    if (fits(solver_bytes)) return;
    throw LimitError("the job needs more memory than the limit of " + std::to_string(max_bytes()) +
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

  [[noreturn, gnu::noinline]] void too_many_states(std::uint64_t limit) const {
    throw LimitError("the model has more than the limit of " + std::to_string(limit) + " states. " +
                     why_ + ", or raise max_states (--max-states)");
  }

  const Options* options_;
  const View* view_;
  mutable std::uint64_t max_bytes_ = 0;  // until it is needed
  std::uint64_t max_states_;
  std::uint64_t max_discovered_;
  const char* why_ = "Check that absorbing() ends every run, make the model smaller";
  std::uint64_t credit_ = 0;
  double spent_ = 0;
  double budget_ = std::numeric_limits<double>::infinity();
  Progress progress_;
};

}  // namespace probdp::detail
