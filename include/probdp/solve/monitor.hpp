// Limits, progress and cancellation.
#pragma once

#include <algorithm>
#include <string>

#include "probdp/solve/options.hpp"
#include "probdp/source/memory.hpp"
#include "probdp/source/view.hpp"

namespace probdp::detail {

/// An estimate, for a message.
std::string rough(double x);

class Monitor {
 public:
  static constexpr std::uint64_t default_discovered = 50'000'000;
  /// Work is in transitions followed, in the cheapest arithmetic.
  static constexpr double work_in_a_day = 2e13;

  Monitor(const Options& options, const View& view, std::int64_t steps);

  /// While it lives, so many bytes count against the limit beside any that are named.
  class Hold {
   public:
    Hold(Monitor& monitor, std::size_t bytes) : monitor_(monitor) { set(bytes); }
    Hold(const Hold&) = delete;
    Hold& operator=(const Hold&) = delete;
    ~Hold() { monitor_.held_ -= bytes_; }

    /// Throws if so many do not fit.
    void set(std::size_t bytes) {
      constexpr std::size_t worth_checking = 1U << 16U;
      if (bytes >= bytes_ + worth_checking) monitor_.reserve(static_cast<double>(bytes - bytes_));
      monitor_.held_ += bytes - std::exchange(bytes_, bytes);
    }

   private:
    Monitor& monitor_;
    std::size_t bytes_ = 0;
  };

  /// Of one step of a general method that follows `edges` transitions.
  static double layer_cost(double edges) { return 2 * edges + 25; }

  static std::uint64_t most_discovered(const Options& options) {
    return options.max_states != 0 ? options.max_states : default_discovered;
  }

  std::uint64_t max_bytes() const;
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

  /// For a job that is refused: what would make its numbers cheaper, as in ", use fewer digits".
  void set_advice(const char* advice) { advice_ = advice; }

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

  /// For code that holds its memory in a Hold.
  void tick(std::uint64_t work) {
    tick(work, [] { return std::size_t{0}; });
  }

  [[gnu::cold]] void check(std::uint64_t work, std::size_t solver_bytes);

  /// For the passes that count no work.
  Pulse pulse() const { return pulse_for(*options_, progress_); }

  bool fits(double solver_bytes) const;
  void reserve(double solver_bytes) const;

  /// Refuses a job whose remaining `work` would take days.
  void foresee(double work) const;

 private:
  static constexpr std::uint64_t interval = 1U << 14U;

  [[noreturn]] void too_many_states(std::uint64_t limit) const;

  const Options* options_;
  const View* view_;
  mutable std::uint64_t max_bytes_ = 0;  // until it is needed
  std::uint64_t max_states_;
  std::uint64_t max_discovered_;
  const char* why_ = nullptr;
  const char* advice_ = "";
  std::size_t held_ = 0;
  std::uint64_t credit_ = 0;
  double spent_ = 0;
  double budget_ = std::numeric_limits<double>::infinity();
  Progress progress_;
};

}  // namespace probdp::detail
