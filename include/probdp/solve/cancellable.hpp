// For one long call to another library, which has no place where a solve could be cancelled.
#pragma once

#include <chrono>
#include <future>
#include <memory>
#include <thread>

#include "probdp/source/pulse.hpp"

namespace probdp::detail {

/// Returns `job()`. If anyone could cancel, the job runs on a thread of its own while this one
/// keeps the pulse. A cancelled solve leaves it to finish there, so it must own all that it uses.
template <std::invocable Job>
auto run_cancellably(Job job) {
  if (!Pulse::is_heard()) return job();
  const auto task =
      std::make_shared<std::packaged_task<std::invoke_result_t<Job>()>>(std::move(job));
  auto result = task->get_future();
  try {
    std::thread([task] { (*task)(); }).detach();
  } catch (const std::system_error&) {  // no thread can start
    (*task)();
  }
  constexpr std::chrono::milliseconds between_beats{20};
  do {
    Pulse::beat();
  } while (result.wait_for(between_beats) != std::future_status::ready);
  return result.get();
}

}  // namespace probdp::detail
