// Runs one side in a process of its own, for its peak memory and so that it can be timed out.
#pragma once

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <stdexcept>

#include "probdp/solve/stepped/stencil/schedule.hpp"
#include "race.hpp"

namespace bench {

inline constexpr unsigned most_seconds = 45;  // for a rival in Python

struct Measure {
  double seconds = std::numeric_limits<double>::infinity();  // the best; infinite if it timed out
  double answer = 0;
  double megabytes = 0;

  void keep_best(const Measure& other) {
    if (other.seconds <= seconds) *this = other;
  }
};

/// `child` prints its seconds and its answer.
inline Measure in_child(const std::function<void()>& child) {
  std::array<int, 2> ends{};
  std::fflush(stdout);
  const pid_t pid = pipe(ends.data()) == 0 ? fork() : -1;
  if (pid < 0) throw std::runtime_error("cannot start a process");
  if (pid == 0) {
    dup2(ends[1], STDOUT_FILENO);
    // The parent never starts a thread, so its children may.
    probdp::detail::process_with_threads = getpid();
    child();
    std::fflush(stdout);
    _exit(0);
  }
  close(ends[1]);
  std::FILE* said = fdopen(ends[0], "r");
  Measure measure;
  for (std::array<char, 256> line{}; std::fgets(line.data(), line.size(), said) != nullptr;) {
    char* rest = nullptr;
    if (line[0] != '=') continue;
    measure.seconds = std::strtod(&line[1], &rest);
    measure.answer = std::strtod(rest, nullptr);
  }
  std::fclose(said);
  int status = 0;
  rusage usage{};
  wait4(pid, &status, 0, &usage);
  if (status != 0 && WTERMSIG(status) != SIGALRM) throw std::runtime_error("a contestant failed");
  measure.megabytes = static_cast<double>(usage.ru_maxrss) / 1024;
  return measure;
}

/// Short work is repeated for a third of a second.
inline Measure measure(const std::function<double()>& work) {
  return in_child([&] {
    Measure best;
    for (double total = 0; total < 0.3;) {
      const auto begin = std::chrono::steady_clock::now();
      const double answer = work();
      const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - begin;
      best.keep_best({taken.count(), answer});
      total += taken.count();
    }
    std::printf("= %.9g %.17g\n", best.seconds, best.answer);
  });
}

inline Measure measure(std::vector<std::string> command) {
  return in_child([&] {
    std::vector<char*> words(command.size() + 1);
    for (std::size_t i = 0; i < command.size(); ++i) words[i] = command[i].data();
    execv(words[0], words.data());
    _exit(1);
  });
}

}  // namespace bench
