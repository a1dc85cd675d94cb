// The lines of a text file as UTF-8, whatever its encoding and line ends, a block at a time.
#pragma once

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <system_error>
#include <utility>

#include "probdp/io/text.hpp"
#include "probdp/number/error.hpp"

namespace probdp::detail {

inline constexpr std::size_t max_line_bytes = std::size_t{1} << 26U;

class LineReader {
 public:
  /// "-" is standard input.
  explicit LineReader(const std::string& path, Respell respell = as_spelt)
      : name_(path == "-" ? "standard input" : printable(path)),
        file_(path == "-" ? stdin : std::fopen(path.c_str(), "rb")),
        respell_(respell) {
    if (!file_) fail_to_read();
  }

  /// Reads `content` in place of a file.
  LineReader(std::string name, std::string content)
      : name_(std::move(name)), content_(std::move(content)) {}

  const std::string& name() const { return name_; }
  /// Of the last line given, from 1.
  std::uint64_t number() const { return number_; }

  [[noreturn]] void fail(const std::string& what) const { fail_at(number_, what); }
  [[noreturn]] void fail_at(std::uint64_t line, const std::string& what) const {
    throw Error(name_ + (line == 0 ? "" : ", line " + std::to_string(line)) + ": " + what);
  }

  /// The first bytes, as UTF-8 if they are UTF-16. Call it before `next`.
  std::string_view peek() {
    if (!started_) fill();
    return text_;
  }

  /// False at the end. The line is valid until the next call.
  bool next(std::string_view& line) {
    std::size_t size = 0;
    for (bool plain = true;; ++size) {
      if (at_ + size + 1 >= text_.size() && !ended_) fill();
      if (at_ + size >= text_.size()) {
        if (size == 0) return false;
        return give(line, size, 0, plain);
      }
      const char* c = &text_[at_ + size];
      for (const char* last = &text_.back() - 1; c < last && is_plain(*c); ++c) ++size;
      if (*c == '\n' || *c == '\r')
        return give(line, size, *c == '\r' && c[1] == '\n' ? 2 : 1, plain);
      if (*c == '\0') reject_binary();
      plain = plain && (is_plain(*c) || *c == '\t');
    }
  }

  /// Calls `visit(line)` on all that `next` has yet to give. They are held until it does, in at
  /// most `most_bytes`; false if they need more.
  bool look_ahead(std::uint64_t most_bytes, auto visit) {
    text_.erase(0, std::exchange(at_, 0));
    const std::uint64_t number = number_;
    holding_ = true;
    for (std::string_view line; text_.size() <= most_bytes && next(line);) visit(line);
    holding_ = false;
    number_ = number;
    return std::exchange(at_, 0) == text_.size() && ended_;
  }

 private:
  static constexpr std::size_t block = 1U << 16U;
  enum class Encoding : std::uint8_t { bytes, utf16_little, utf16_big };

  struct Close {
    void operator()(std::FILE* file) const {
      if (file != stdin) std::fclose(file);
    }
  };

  static bool is_plain(char c) { return static_cast<signed char>(c) >= ' '; }

  [[noreturn]] void fail_to_read() const {
    throw Error("cannot read " + name_ + ": " + std::generic_category().message(errno) +
                "; check the path");
  }

  [[noreturn]] void reject_binary() const {
    fail_at(0, "this is not a text file; save it as CSV, and unpack it if it is compressed");
  }

  bool give(std::string_view& line, std::size_t size, std::size_t ending, bool plain) {
    line = std::string_view(text_).substr(at_, size);
    at_ += size + ending;
    ++number_;
    if (!plain) line = converted_ = respell_(as_utf8(line));
    return true;
  }

  /// A line that is not UTF-8 is taken as Windows-1252.
  std::string_view as_utf8(std::string_view line) {
    while (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
    if (line.ends_with('\x1A')) line.remove_suffix(1);  // how DOS ends a file
    std::string_view rest = line;
    while (!rest.empty() && character_size(rest) != 0) rest.remove_prefix(character_size(rest));
    if (rest.empty()) return line;
    constexpr std::u32string_view windows = U"€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";
    converted_.clear();
    for (const char c : line) {
      const auto byte = static_cast<unsigned char>(c);
      append_utf8(converted_, byte >= 0x80 && byte < 0xA0 ? windows[byte - 0x80U] : char32_t{byte});
    }
    return converted_;
  }

  std::string read_block() {
    std::string bytes(block, '\0');
    if (file_) {
      bytes.resize(std::fread(bytes.data(), 1, block, file_.get()));
      if (std::ferror(file_.get()) != 0) fail_to_read();
    } else {
      bytes = content_.substr(taken_, block);
      taken_ += bytes.size();
    }
    ended_ = bytes.size() < block;
    return bytes;
  }

  void detect_encoding(std::string_view bytes) {
    for (const std::string_view magic : {"PK\x03\x04", "\x1F\x8B", "\xD0\xCF\x11\xE0", "%PDF"}) {
      if (bytes.starts_with(magic)) reject_binary();
    }
    if (bytes.size() < 2) return;
    if (bytes.starts_with("\xFF\xFE") || bytes[1] == '\0') encoding_ = Encoding::utf16_little;
    if (bytes.starts_with("\xFE\xFF") || bytes[0] == '\0') encoding_ = Encoding::utf16_big;
  }

  void append_utf16(std::string_view bytes) {
    if (bytes.size() % 2 != 0) fail_at(0, "this UTF-16 file is cut short; save it again");
    const std::size_t high = encoding_ == Encoding::utf16_big ? 0 : 1;
    for (std::size_t i = 0; i < bytes.size(); i += 2) {
      const char32_t unit = static_cast<unsigned char>(bytes[i + high]) * 256U +
                            static_cast<unsigned char>(bytes[i + 1 - high]);
      if (unit >> 10U == 0x36) {
        surrogate_ = unit & 0x3FFU;
      } else {
        append_utf8(text_,
                    unit >> 10U == 0x37 ? 0x10000 + (surrogate_ << 10U) + (unit & 0x3FFU) : unit);
      }
    }
  }

  void fill() {
    if (!holding_) text_.erase(0, std::exchange(at_, 0));
    if (text_.size() - at_ > max_line_bytes) {
      fail_at(number_ + 1, "the line is longer than the limit of 64 MiB; is this the right file?");
    }
    const std::string bytes = read_block();
    if (!std::exchange(started_, true)) detect_encoding(bytes);
    encoding_ == Encoding::bytes ? void(text_ += bytes) : append_utf16(bytes);
  }

  std::string name_;
  std::unique_ptr<std::FILE, Close> file_;
  Respell respell_ = as_spelt;
  std::string content_;
  std::size_t taken_ = 0;  // of content_
  std::string text_;
  std::size_t at_ = 0;
  std::string converted_;
  std::uint64_t number_ = 0;
  Encoding encoding_ = Encoding::bytes;
  char32_t surrogate_ = 0;
  bool started_ = false;
  bool ended_ = false;
  bool holding_ = false;
};

}  // namespace probdp::detail
