// Runs a program that may do anything, within limits, and leaves nothing of it running.
#pragma once

#include <spawn.h>
#include <sys/resource.h>

#include <cstdio>
#include <filesystem>
#include <optional>

#include "probdp/command/stopwatch.hpp"
#include "probdp/io/text.hpp"
#include "probdp/judge/orphans.hpp"
#include "probdp/judge/posix.hpp"
#include "probdp/judge/signals.hpp"

extern "C" char** environ;  // NOLINT(readability-redundant-declaration): POSIX leaves it to us

namespace probdp::detail::judge {

struct Run {
  enum class End : std::uint8_t { exited, timed_out, flooded };

  End end = End::exited;
  int status = 0;  // as waitpid() gives it
  double seconds = 0;
  std::string output = {};
  std::string errors = {};  // the last of standard error
};

/// A file with no name. Unlike a pipe it never waits to be read, and the program may map it.
inline Descriptor file_holding(std::string_view text) {
  std::FILE* temporary = std::tmpfile();
  if (temporary != nullptr) {
    Descriptor file(fileno(temporary));
    std::fclose(temporary);
    if (file.write_all(text) && lseek(file.number(), 0, SEEK_SET) == 0) return file;
  }
  throw Error(std::string("cannot keep the input in a temporary file: ") + std::strerror(errno) +
              "; see that /tmp has room and may be written");
}

/// The program could not be started, which is no fault of any one test.
class NotStarted : public Error {
 public:
  NotStarted(const std::string& program, int failure)
      : Error("cannot run " + in_quotes(program) + ": " + std::strerror(failure) + "; " +
              remedy(program, failure)) {}

 private:
  static std::string remedy(const std::string& program, int failure) {
    std::error_code ignored;
    const bool is_file = std::filesystem::is_regular_file(program, ignored);
    const bool is_off_the_path = failure == ENOENT && program.find('/') == std::string::npos;
    if (is_file && is_off_the_path && access(program.c_str(), X_OK) == 0)
      return "write ./" + printable(program) + " for the file in this folder";
    if (is_file) return "compile it, or name its interpreter, as in `-- python3 solution.py`";
    if (program.find(' ') != std::string::npos)
      return "no shell reads it, so give each argument as a word of its own";
    return "give the path of a program";
  }
};

/// Starts it in a process group of its own, with these as its standard streams. Unlike execvp(),
/// posix_spawnp() hands no file to a shell.
inline pid_t spawn(std::vector<std::string> words, const std::array<int, 3>& streams) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; const int file : streams)
    posix_spawn_file_actions_adddup2(&actions, file, stream++);

  sigset_t all;
  sigset_t none;
  sigfillset(&all);
  sigemptyset(&none);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);

  pid_t child = 0;
  const std::vector<char*> argv = as_argv(words);
  const int failure = posix_spawnp(&child, argv[0], &actions, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw NotStarted(words[0], failure);
  return child;
}

class Program {
 public:
  Program(const std::vector<std::string>& words, std::string_view input) {
    const rlimit no_core_files{};
    setrlimit(RLIMIT_CORE, &no_core_files);
    const Descriptor file = file_holding(input);
    child_ = spawn(words, {file.number(), output_.writing.number(), errors_.writing.number()});
    output_.writing = {};
    errors_.writing = {};
  }
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program() { end(); }

  /// The run is over when the program itself ends, whoever else still holds its output open.
  Run follow(double most_seconds, std::size_t most_bytes) {
    const Stopwatch clock;
    const auto has_flooded = [&] { return run_.output.size() > most_bytes; };
    while (!has_ended() && !has_flooded() && clock.seconds() <= most_seconds) {
      StopSignals::check();
      read_streams(StopSignals::most_milliseconds);
    }
    run_.seconds = clock.seconds();
    if (!has_ended()) run_.end = Run::End::timed_out;
    end();
    // What is left in the pipes. A writer that could not be ended must not keep us here.
    constexpr int most_last_reads = 256;
    for (int reads = 0; reads < most_last_reads && !has_flooded() && read_streams(0); ++reads) {
    }
    if (has_flooded()) run_.end = Run::End::flooded;
    return std::move(run_);
  }

 private:
  static constexpr std::size_t most_error_bytes = 2000;

  /// It is not reaped yet, so that no other process can take the number of its group.
  bool has_ended() const {
    siginfo_t found{};
    waitid(P_PID, static_cast<id_t>(child_), &found, WEXITED | WNOHANG | WNOWAIT);
    return found.si_pid != 0;
  }

  /// False if nothing came in that time.
  bool read_streams(int milliseconds) {
    std::array<pollfd, 2> streams{output_.reading.for_reading(), errors_.reading.for_reading()};
    const int ready = poll(streams.data(), streams.size(), milliseconds);
    if (ready <= 0) return ready < 0 && errno == EINTR;
    if (streams[0].revents != 0) output_.reading.read_some(run_.output);
    if (streams[1].revents != 0) errors_.reading.read_some(run_.errors);
    run_.errors.erase(0, run_.errors.size() - std::min(run_.errors.size(), most_error_bytes));
    return true;
  }

  void end() {
    if (child_ == 0) return;
    kill(-child_, SIGKILL);
    kill(child_, SIGKILL);  // it may have left its group
    run_.status = reap(std::exchange(child_, 0));
    orphans_.reset();
  }

  std::optional<Orphanage> orphans_{std::in_place};
  Pipe output_;
  Pipe errors_;
  pid_t child_ = 0;
  Run run_;
};

inline Run run_program(const std::vector<std::string>& words, std::string_view input,
                       double most_seconds, std::size_t most_bytes) {
  Run run;
  {
    const StopSignals signals;
    run = Program(words, input).follow(most_seconds, most_bytes);
  }
  StopSignals::check();
  return run;
}

}  // namespace probdp::detail::judge
