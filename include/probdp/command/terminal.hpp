// The command's manners at a terminal: progress, Ctrl-C and closed pipes.
#pragma once

#include <unistd.h>
#include <csignal>
#include <iostream>

#include "probdp/command/stopwatch.hpp"
#include "probdp/io/write_file.hpp"
#include "probdp/solve/options.hpp"

namespace probdp::detail {

/// One line on standard error, if that is a terminal and the run is long. It is gone at the end.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  void follow(Options& options) {
    if (!is_terminal_) return;
    options.progress = [this](const Progress& progress) {
      show([&] { return text_of(progress); });
      return true;
    };
  }

  /// `describe()` gives the words, and is called only when the line is due.
  void show(std::invocable auto describe) {
    const double seconds = clock_.seconds();
    if (!is_terminal_ || seconds < due_) return;
    due_ = seconds + 0.2;
    shown_ = true;
    std::cerr << '\r' + std::to_string(std::lround(seconds)) + " s, " + describe() +
                     "; Ctrl-C stops\033[K"
              << std::flush;
  }

  void clear() {
    if (std::exchange(shown_, false)) std::cerr << "\r\033[K" << std::flush;
  }

 private:
  static std::string text_of(const Progress& progress) {
    std::string text = std::to_string(progress.states) + " states";
    if (progress.steps > 0)
      text += ", step " + std::to_string(progress.step) + " of " + std::to_string(progress.steps);
    return text;
  }

  bool is_terminal_ = isatty(STDERR_FILENO) != 0;
  Stopwatch clock_;
  double due_ = 0.5;
  bool shown_ = false;
};

/// Throws if the result did not all get through, as to a closed pipe or a full disk.
inline void finish_output() {
  if (!std::cout.flush()) throw Error("the result could not be written to standard output");
}

/// While it lives, an interruption ends the program at once and leaves no half-written file, and a
/// closed pipe or a file over its size limit is an ordinary failure to write. A lack of memory in
/// GMP ends it with a message.
class SignalGuard {
 public:
  SignalGuard() {
    for (auto& [number, before] : before_) {
      const bool stops = number != SIGPIPE && number != SIGXFSZ;
      before = std::signal(number, stops ? stop : SIG_IGN);
      if (number == SIGHUP && before == SIG_IGN) std::signal(number, SIG_IGN);  // as under nohup
    }
    mp_get_memory_functions(&allocate_, &reallocate_, nullptr);
    mp_set_memory_functions([](std::size_t size) { return or_stop(std::malloc(size)); },
                            [](void* old, std::size_t /*before*/, std::size_t size) {
                              return or_stop(std::realloc(old, size));
                            },
                            nullptr);
  }
  SignalGuard(const SignalGuard&) = delete;
  SignalGuard& operator=(const SignalGuard&) = delete;
  ~SignalGuard() {
    for (const auto& [number, before] : before_) std::signal(number, before);
    mp_set_memory_functions(allocate_, reallocate_, nullptr);
  }

 private:
  /// GMP would abort, and cannot be thrown through.
  static void* or_stop(void* memory) {
    if (memory != nullptr) return memory;
    std::fputs(
        "out of memory; use floating point or a modulus in place of exact fractions, or a smaller "
        "job\n",
        stderr);
    _exit(2);
  }

  /// A solve may be deep in GMP or Eigen, which cannot be asked to return, and holds only memory.
  static void stop(int number) {
    if (const char* draft = unfinished_file) unlink(draft);
    constexpr std::string_view words = "\r\033[Kinterrupted; no answer was reached\n";
    const std::string_view shown = words.substr(isatty(STDERR_FILENO) != 0 ? 0 : 4);
    [[maybe_unused]] const auto written = write(STDERR_FILENO, shown.data(), shown.size());
    _exit(128 + number);
  }

  void* (*allocate_)(std::size_t) = nullptr;
  void* (*reallocate_)(void*, std::size_t, std::size_t) = nullptr;
  std::array<std::pair<int, void (*)(int)>, 6> before_{{{SIGINT, nullptr},
                                                        {SIGTERM, nullptr},
                                                        {SIGHUP, nullptr},
                                                        {SIGXCPU, nullptr},
                                                        {SIGPIPE, nullptr},
                                                        {SIGXFSZ, nullptr}}};
};

}  // namespace probdp::detail
