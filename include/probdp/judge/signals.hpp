// Turns Ctrl-C and its kin into an exception, so that destructors end the children and clean up.
#pragma once

#include <array>
#include <csignal>

#include "probdp/number/error.hpp"

namespace probdp::detail::judge {

class Interrupted : public Error {
 public:
  explicit Interrupted(int signal) : Error("interrupted"), signal_(signal) {}

  /// As a shell reports a death by that signal.
  int status() const { return 128 + signal_; }

 private:
  int signal_;
};

/// While it lives, a signal to stop is only noted. That, or the end of a child, cuts poll() short.
class StopSignals {
 public:
  /// A signal that comes just before poll() does not wake it, so no wait is longer than this.
  static constexpr int most_milliseconds = 10;

  StopSignals() {
    struct sigaction noting = {};
    noting.sa_handler = note;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      sigaction(numbers[i], &noting, &before_[i]);
      const bool is_under_nohup = numbers[i] == SIGHUP && before_[i].sa_handler == SIG_IGN;
      if (is_under_nohup) std::signal(SIGHUP, SIG_IGN);
    }
  }
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals() {
    for (std::size_t i = 0; i < numbers.size(); ++i) sigaction(numbers[i], &before_[i], nullptr);
  }

  /// Throws if a signal was noted.
  static void check() {
    const int signal = noted_;
    if (signal == 0) return;
    noted_ = 0;
    throw Interrupted(signal);
  }

  /// For the child of a fork, which a signal is to end at once.
  static void restore_defaults() {
    for (const int number : numbers) std::signal(number, SIG_DFL);
    check();
  }

 private:
  static constexpr std::array<int, 5> numbers{SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGCHLD};

  static void note(int number) {
    if (number != SIGCHLD) noted_ = number;
  }

  static inline volatile std::sig_atomic_t noted_ = 0;

  std::array<struct sigaction, numbers.size()> before_{};
};

}  // namespace probdp::detail::judge
