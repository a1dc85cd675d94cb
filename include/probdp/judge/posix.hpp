// File descriptors and waiting, for the judge's processes.
#pragma once

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <string>
#include <utility>
#include <vector>

#include "probdp/number/error.hpp"

namespace probdp::detail::judge {

/// For a call that failed with `errno` for want of some resource.
[[noreturn]] inline void reject_call(const std::string& attempt) {
  throw Error("cannot " + attempt + ": " + std::strerror(errno) + "; try fewer --jobs");
}

/// The words as C takes them. They must outlive the list.
inline std::vector<char*> as_argv(std::vector<std::string>& words) {
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  return argv;
}

/// An open file, which no program inherits unless it is handed over as a standard stream.
class Descriptor {
 public:
  Descriptor() = default;
  /// A copy of `number`, which is above the standard streams even if one of those is closed.
  explicit Descriptor(int number) : number_(fcntl(number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)) {
    if (number_ < 0) reject_call("open another file");
  }
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (is_open()) close(number_);
  }

  int number() const { return number_; }
  bool is_open() const { return number_ >= 0; }

  /// poll() passes over one that is closed.
  pollfd for_reading() const { return {number_, POLLIN, 0}; }

  /// Adds what has come to `text`, and closes at the end of the file. Call it when poll() says to.
  void read_some(std::string& text) {
    constexpr std::size_t usual_pipe_bytes = 1U << 16U;
    std::array<char, usual_pipe_bytes> buffer;
    const ssize_t count = read(number_, buffer.data(), buffer.size());
    if (count > 0) {
      text.append(buffer.data(), static_cast<std::size_t>(count));
    } else if (count == 0 || errno != EINTR) {
      *this = {};
    }
  }

  bool write_all(std::string_view text) const {
    while (!text.empty()) {
      const ssize_t count = write(number_, text.data(), text.size());
      if (count < 0 && errno != EINTR) return false;
      if (count > 0) text.remove_prefix(static_cast<std::size_t>(count));
    }
    return true;
  }

 private:
  int number_ = -1;
};

struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0) reject_call("open a pipe");
    reading = Descriptor(ends[0]);
    writing = Descriptor(ends[1]);
    for (const int end : ends) close(end);
  }

  Descriptor reading;
  Descriptor writing;
};

/// Waits for a child to end, and returns its status as waitpid() gives it.
inline int reap(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

/// "exit status 3" or "signal 11 (Segmentation fault)".
inline std::string ending_text(int status) {
  if (!WIFSIGNALED(status)) return "exit status " + std::to_string(WEXITSTATUS(status));
  return "signal " + std::to_string(WTERMSIG(status)) + " (" + strsignal(WTERMSIG(status)) + ')';
}

}  // namespace probdp::detail::judge
