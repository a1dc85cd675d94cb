// The files whose names differ from a model's only in their endings.
#pragma once

#include <filesystem>
#include <functional>

#include "probdp/io/line_reader.hpp"

namespace probdp::detail {

struct FilesBeside {
  /// Nothing if there is no such file.
  std::function<std::optional<LineReader>(const std::string& ending)> open;
  /// Of all that there are, in order.
  std::function<std::vector<std::string>()> endings;
};

inline FilesBeside files_beside(const std::string& path, const std::string& encoding,
                                Respell respell) {
  namespace fs = std::filesystem;
  const std::string stem = fs::path(path).replace_extension().string();
  const auto open = [=](const std::string& ending) -> std::optional<LineReader> {
    std::error_code ignored;
    if (path == "-" || !fs::exists(stem + ending, ignored)) return std::nullopt;
    return LineReader(stem + ending, encoding, respell);
  };
  const auto endings = [=] {
    const std::string name = fs::path(stem).filename();
    std::vector<std::string> found;
    std::error_code ignored;
    for (const fs::path& file : fs::directory_iterator(fs::absolute(path).parent_path(), ignored)) {
      const std::string other = file.filename();
      if (path != "-" && other.starts_with(name)) found.push_back(other.substr(name.size()));
    }
    std::ranges::sort(found);
    return found;
  };
  return {open, endings};
}

}  // namespace probdp::detail
