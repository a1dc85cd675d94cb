#pragma once

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "probdp/io/text.hpp"
#include "probdp/io/write_file.hpp"
#include "probdp/number/build.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE std::string ending_of(const std::string& path) {
  return lower_case(std::filesystem::path(path).extension().string());
}

/// Returns 0, or the errno of the first failure.
inline int write_all(const std::string& path, const char* mode, std::string_view content) {
  std::FILE* file = std::fopen(path.c_str(), mode);
  if (file == nullptr) return errno;
  const int failure =
      std::fwrite(content.data(), 1, content.size(), file) == content.size() ? 0 : errno;
  return std::fclose(file) != 0 && failure == 0 ? errno : failure;
}

PROBDP_COMPILED_ONCE void write_file(const std::string& path, std::string_view content) {
  namespace fs = std::filesystem;
  static std::atomic<unsigned> drafts = 0;
  std::error_code ignored;
  std::error_code failure;
  const fs::file_status old = fs::status(path, ignored);
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    failure.assign(write_all(path, "wb", content), std::generic_category());
  } else if (fs::exists(old) && access(path.c_str(), W_OK) != 0) {
    failure.assign(errno, std::generic_category());
  } else {
    const fs::path target = fs::exists(old) ? fs::canonical(path, ignored) : fs::path(path);
    const std::string draft = target.parent_path() / (".probdp-" + std::to_string(getpid()) + "-" +
                                                      std::to_string(drafts++));
    unfinished_file = draft.c_str();
    failure.assign(write_all(draft, "wbx", content), std::generic_category());
    if (!failure && fs::exists(old)) fs::permissions(draft, old.permissions(), ignored);
    if (!failure) fs::rename(draft, target, failure);
    if (failure) fs::remove(draft, ignored);
    unfinished_file = nullptr;
  }
  if (!failure) return;
  throw Error("cannot write '" + path + "': " + failure.message() +
              "; give a file in a folder that exists, has room and may be written");
}

}  // namespace probdp::detail
