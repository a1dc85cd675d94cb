// How many threads to use, and the one place that starts them.
#pragma once

#include <pthread.h>
#include <unistd.h>

#include <mutex>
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

/// How many of so many threads can live at once. A std::thread would also take a heap of its own,
/// and keep it.
inline std::int64_t try_threads(std::int64_t count) {
  std::mutex gate;
  const auto pass = [](void* closed) -> void* {
    const std::scoped_lock passing(*static_cast<std::mutex*>(closed));
    return nullptr;
  };
  std::vector<pthread_t> trials(static_cast<std::size_t>(count));
  std::size_t started = 0;
  gate.lock();
  while (started < trials.size() && pthread_create(&trials[started], nullptr, pass, &gate) == 0)
    ++started;
  gate.unlock();
  for (std::size_t i = 0; i < started; ++i) pthread_join(trials[i], nullptr);
  return static_cast<std::int64_t>(started);
}

/// OpenMP ends the program if a thread cannot start, so this first finds how many can, the caller's
/// own included. Their stacks may be using up the memory, so it takes only a share of them.
inline std::int64_t startable_threads(std::int64_t wanted) {
  constexpr std::int64_t tried_for_each = 4;
  thread_local std::int64_t most_wanted = 1;
  thread_local std::int64_t possible = 1;
  if (wanted > most_wanted) {
    most_wanted = wanted;
    possible += try_threads(tried_for_each * (wanted - possible)) / tried_for_each;
  }
  return std::min(wanted, possible);
}

/// `work(i)` must not throw. So many threads must be startable.
void in_parallel(std::int64_t count, auto work) {
  if (count == 1) return work(0);
#ifdef _OPENMP
#pragma omp parallel for num_threads(static_cast<int>(count))
#endif
  for (std::int64_t i = 0; i < count; ++i) {
    const DefaultFloatingPoint guard;
    work(i);
  }
}

}  // namespace probdp::detail
