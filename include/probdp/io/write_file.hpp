// Writes a file whole or not at all.
#pragma once

#include <atomic>
#include <string>
#include <string_view>

namespace probdp::detail {

std::string ending_of(const std::string& path);

/// The draft being written, for a signal handler to remove.
inline std::atomic<const char*> unfinished_file = nullptr;

/// A draft beside the file takes its place once complete. A device or a pipe is written directly.
void write_file(const std::string& path, std::string_view content);

}  // namespace probdp::detail
