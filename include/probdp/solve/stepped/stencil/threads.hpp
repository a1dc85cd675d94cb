// How many threads to use, and the one place that starts them.
#pragma once

#include <unistd.h>

#include <mutex>
#include <thread>
#include <vector>
#ifdef _OPENMP
#include <omp.h>
#endif

#include "probdp/number/balls.hpp"
#include "probdp/solve/machine.hpp"
#include "probdp/solve/options.hpp"

namespace probdp::detail {

/// A child of fork() inherits OpenMP's record of its threads but not the threads, and would wait
/// for them for ever. So it works alone. The benchmark, whose parent starts none, resets this.
inline pid_t process_with_threads = getpid();

/// OpenMP's own count follows OMP_NUM_THREADS, and else the cores that the process may run on.
inline int thread_count([[maybe_unused]] const Options& options) {
#ifdef _OPENMP
  constexpr int most_threads = 256;
  if (getpid() != process_with_threads) return 1;
  if (options.threads != 0) return std::min(options.threads, most_threads);
  return static_cast<int>(std::min<double>(omp_get_max_threads(), ControlGroup::own().cores));
#else
  return 1;
#endif
}

/// The size of the last team that this thread led, all of which OpenMP has kept waiting.
inline thread_local std::int64_t kept_threads = 1;

/// OpenMP ends the program if a thread cannot start. So before it is asked for more than it has
/// kept, this finds how many can. It tries twice as many, to leave room for the job's own memory.
inline std::int64_t startable_threads(std::int64_t wanted) {
  if (wanted <= kept_threads) return wanted;
  std::mutex gate;
  std::vector<std::jthread> trials;
  const std::scoped_lock closed(gate);  // so that they all live at once
  try {
    while (std::ssize(trials) < 2 * (wanted - kept_threads))
      trials.emplace_back([&] { const std::scoped_lock passing(gate); });
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the count is the answer
  }
  return kept_threads + std::ssize(trials) / 2;
}

/// `work(i)` must not throw. So many threads must be startable.
void in_parallel(std::int64_t count, auto work) {
  if (count == 1) return work(0);
  kept_threads = count;
#ifdef _OPENMP
#pragma omp parallel for num_threads(static_cast<int>(count))
#endif
  for (std::int64_t i = 0; i < count; ++i) {
    const DefaultFloatingPoint guard;
    work(i);
  }
}

}  // namespace probdp::detail
