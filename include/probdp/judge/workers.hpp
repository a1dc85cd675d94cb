// Runs tests on several cores, each in a process of its own. Unlike threads, processes let a
// setter's code use globals, keep each test to its seed, and own whatever a solution leaves behind.
#pragma once

#include <deque>
#include <functional>
#include <span>

#include "probdp/command/terminal.hpp"
#include "probdp/judge/outcome.hpp"
#include "probdp/judge/program.hpp"

namespace probdp::detail::judge {

/// Called in the test's own process.
using Work = std::function<Outcome(TestId)>;

inline void flush_standard_streams() {
  std::cout.flush();
  std::fflush(nullptr);
}

/// The process of one test. It ends, with all that it started, when this object does.
class Worker {
 public:
  Worker(const Work& work, TestId test) : test_(test) {
    Pipe pipe;
    flush_standard_streams();  // or the child would print again what is waiting
    child_ = fork();
    if (child_ < 0) reject_call("start another process");
    if (child_ == 0) serve(work, pipe.writing);
    from_child_ = std::move(pipe.reading);
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    if (is_done()) return;
    kill(child_, SIGTERM);
    kill(-child_, SIGTERM);  // and whatever the setter's own code has started
    kill(child_, SIGCONT);   // in case it was stopped
    reap(child_);
  }

  bool is_done() const { return outcome_.has_value(); }
  const Outcome& outcome() const { return *outcome_; }
  pollfd for_reading() const { return from_child_.for_reading(); }

  /// Call it when poll() says to.
  void receive() {
    from_child_.read_some(received_);
    outcome_ = decode(received_);
    if (!outcome_ && from_child_.is_open()) return;
    from_child_ = {};
    const int status = reap(child_);
    if (outcome_) return;
    const bool was_killed = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
    outcome_ = unjudged(test_, "the judge's own process for it ended with " + ending_text(status) +
                                   (was_killed ? "; if memory ran out, lower --max-size or --jobs"
                                               : "; look at generate(), write() and answer()"));
  }

 private:
  Outcome attempt(const Work& work) const {
    try {
      Outcome outcome = work(test_);
      outcome.test = test_;
      return outcome;
    } catch (const Interrupted&) {
      throw;
    } catch (const NotStarted& failure) {
      return {{.verdict = Verdict::unjudged}, failure.what()};
    } catch (const std::bad_alloc&) {
      return unjudged(test_, "out of memory; lower --max-size or --jobs");
    } catch (const std::exception& error) {
      return unjudged(test_, error.what());
    }
  }

  /// In a group of its own, it outlives a signal that kills the judge's, and then cleans up.
  [[noreturn]] void serve(const Work& work, const Descriptor& to_parent) const noexcept {
    try {
      setpgid(0, 0);
      StopSignals::restore_defaults();
      std::signal(SIGTTOU, SIG_IGN);  // the setter's code may still print to the terminal
      end_with_parent();
      const Outcome outcome = attempt(work);
      flush_standard_streams();
      _exit(to_parent.write_all(encode(outcome)) ? 0 : 1);
    } catch (const Interrupted& stop) {
      _exit(stop.status());
    } catch (...) {
      to_parent.write_all(encode(unjudged(test_, "it threw something that is no std::exception")));
      _exit(1);
    }
  }

  TestId test_;
  pid_t child_ = 0;
  Descriptor from_child_;
  std::string received_;
  std::optional<Outcome> outcome_;
};

class Workers {
 public:
  /// `activity` begins the line of progress. All runs together stop after `most_seconds`.
  Workers(const Settings& settings, const Work& work, std::string activity,
          double most_seconds = std::numeric_limits<double>::infinity())
      : jobs_(settings.jobs),
        work_(work),
        activity_(std::move(activity)),
        most_seconds_(most_seconds) {}

  /// Hands `take` each outcome in the order of the tests, so that nothing depends on which process
  /// is quicker, until it returns false.
  void run(std::span<const TestId> tests, const std::function<bool(const Outcome&)>& take) {
    const Orphanage orphans;     // of a worker that was killed
    std::deque<Worker> started;  // for the tests from `taken` on
    for (std::size_t taken = 0; taken < tests.size() && !is_out_of_time();) {
      StopSignals::check();
      if (!started.empty() && started.front().is_done()) {
        if (!take(started.front().outcome())) return;
        started.pop_front();
        ++taken;
      } else if (taken + started.size() < tests.size() && has_room(started)) {
        started.emplace_back(work_, tests[taken + started.size()]);
      } else {
        progress_.show([&] {
          return activity_ + ' ' + std::to_string(taken + 1) + " of " +
                 std::to_string(tests.size()) + ", size " + std::to_string(tests[taken].size);
        });
        wait_for(started);
      }
    }
  }

 private:
  bool is_out_of_time() const { return clock_.seconds() > most_seconds_; }

  bool has_room(const std::deque<Worker>& started) const {
    constexpr std::size_t most_outcomes_held = 1000;
    return started.size() < most_outcomes_held &&
           std::ranges::count(started, false, &Worker::is_done) < jobs_;
  }

  static void wait_for(std::deque<Worker>& started) {
    std::vector<Worker*> running;
    std::vector<pollfd> pipes;
    for (Worker& worker : started) {
      if (worker.is_done()) continue;
      running.push_back(&worker);
      pipes.push_back(worker.for_reading());
    }
    if (poll(pipes.data(), pipes.size(), StopSignals::most_milliseconds) <= 0) return;
    for (std::size_t i = 0; i < pipes.size(); ++i) {
      if (pipes[i].revents != 0) running[i]->receive();
    }
  }

  StopSignals signals_;
  ProgressLine progress_;
  Stopwatch clock_;
  int jobs_;
  const Work& work_;
  std::string activity_;
  double most_seconds_;
};

}  // namespace probdp::detail::judge
