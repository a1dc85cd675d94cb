// How many threads to use, and the one place that starts them.
#pragma once

#include <unistd.h>

#include "probdp/number/balls.hpp"
#include "probdp/solve/options.hpp"

namespace probdp::detail {

/// A child of fork() inherits OpenMP's record of its threads but not the threads, and would wait
/// for them for ever. So it works alone. The benchmark, whose parent starts none, resets this.
inline pid_t process_with_threads = getpid();

/// OpenMP's own count follows OMP_NUM_THREADS, and else the cores that the process may run on.
int thread_count(const Options& options);

/// OpenMP ends the program if a thread cannot start, so this first finds how many can, the caller's
/// own included. Their stacks may be using up the memory, so it takes only a share of them.
std::int64_t startable_threads(std::int64_t wanted);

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
