#pragma once

#include <pthread.h>
#ifdef _OPENMP
#include <omp.h>
#endif

#include <mutex>
#include <vector>

#include "probdp/number/build.hpp"
#include "probdp/platform/platform.hpp"
#include "probdp/solve/stepped/stencil/threads.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE int thread_count([[maybe_unused]] const Options& options) {
#ifdef _OPENMP
  constexpr int most_threads = 256;
  if (getpid() != process_with_threads) return 1;
  if (options.threads != 0) return std::min(options.threads, most_threads);
  return static_cast<int>(std::min<double>(omp_get_max_threads(), own_resources().cores));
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

PROBDP_COMPILED_ONCE std::int64_t startable_threads(std::int64_t wanted) {
  constexpr std::int64_t tried_for_each = 4;
  thread_local std::int64_t most_wanted = 1;
  thread_local std::int64_t possible = 1;
  if (wanted > most_wanted) {
    most_wanted = wanted;
    possible += try_threads(tried_for_each * (wanted - possible)) / tried_for_each;
  }
  return std::min(wanted, possible);
}

}  // namespace probdp::detail
