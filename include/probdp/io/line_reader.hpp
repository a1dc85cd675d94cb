// The lines of a text file as UTF-8, whatever its encoding and line ends, a block at a time.
#pragma once

#include <cstdio>
#include <system_error>
#include <utility>
#include <vector>

#include "probdp/io/decoder.hpp"
#include "probdp/io/foreign_formats.hpp"
#include "probdp/io/write_file.hpp"

namespace probdp::detail {

inline constexpr std::size_t max_line_bytes = std::size_t{1} << 26U;

/// So many lines or rows at the start of a file decide how it is laid out.
inline constexpr std::size_t surveyed_rows = 200;

class LineReader {
 public:
  /// "-" is standard input. With no `encoding`, it is UTF-8, UTF-16 or Windows-1252.
  explicit LineReader(const std::string& path, std::string encoding = {},
                      Respell respell = as_spelt)
      : name_(path == "-" ? "standard input" : printable(path)),
        ending_(ending_of(path)),
        encoding_(std::move(encoding)),
        respell_(respell),
        file_(path == "-" ? stdin : std::fopen(path.c_str(), "rb")) {
    if (!file_) fail_to_read();
    begin();
  }

  /// Reads bytes in place of a file.
  struct Content {
    std::string bytes;
  };
  LineReader(const std::string& name, Content content)
      : name_(name), ending_(ending_of(name)), bytes_(std::move(content.bytes)) {
    begin();
  }

  const std::string& name() const { return name_; }
  /// In lower case, with its dot.
  const std::string& ending() const { return ending_; }
  /// Of the last line given, from 1.
  std::uint64_t number() const { return number_; }
  /// For a name that the file spells with escapes.
  std::string respelt(std::string_view text) const { return respell_(text); }

  /// Empty unless the encoding is a guess.
  std::string doubt() const {
    if (!is_encoding_guessed_) return "";
    return name_ + " is not UTF-8, so it is read as Windows-1252; if names look wrong, give " +
           "--encoding";
  }

  [[noreturn]] void fail(const std::string& what) const { fail_at(number_, what); }
  [[noreturn]] void fail_at(std::uint64_t line, const std::string& what) const {
    throw Error(place(line) + what);
  }
  /// How a message on that line begins. 0 is the whole file.
  std::string place(std::uint64_t line) const {
    return name_ + (line == 0 ? "" : ", line " + std::to_string(line)) + ": ";
  }

  /// False at the end. The line is valid until the next call, or a look ahead.
  bool next(std::string_view& line) {
    std::size_t size = 0;
    for (bool plain = true;; ++size) {
      while (at_ + size + 1 >= text_.size() && !ended_) fill();
      if (at_ + size >= text_.size()) {
        if (size == 0) return false;
        return give(line, size, 0, plain);
      }
      const char* c = &text_[at_ + size];
      for (const char* last = &text_.back() - 1; c < last && is_plain(*c); ++c) ++size;
      if (*c == '\n' || *c == '\r')
        return give(line, size, *c == '\r' && c[1] == '\n' ? 2 : 1, plain);
      if (*c == '\0') {
        fail_at(0, "this is not a text file; save it as CSV or, if it is text, give --encoding");
      }
      plain = plain && (is_plain(*c) || *c == '\t');
    }
  }

  /// Calls `visit(line)` on those that `next` has yet to give, for as long as it returns true. They
  /// are held until then, in at most `most_bytes`; false if they need more.
  bool look_ahead(std::uint64_t most_bytes, std::predicate<std::string_view> auto visit) {
    const std::pair place(at_, number_);
    holding_ = true;
    bool fits = true;
    for (std::string_view line; fits && next(line) && visit(line);)
      fits = at_ - place.first <= most_bytes;
    holding_ = false;
    std::tie(at_, number_) = place;
    return fits;
  }

  /// So many of the lines to come that are not blank, or fewer if they are very long.
  std::vector<std::string> upcoming(std::size_t count = surveyed_rows) {
    constexpr std::size_t enough_bytes = 1U << 20U;
    constexpr std::size_t fewest = 4;
    std::vector<std::string> lines;
    std::size_t bytes = 0;
    look_ahead(max_line_bytes, [&](std::string_view line) {
      if (!trimmed(line).empty()) bytes += lines.emplace_back(line).size();
      return lines.size() < count && (bytes < enough_bytes || lines.size() < fewest);
    });
    return lines;
  }

 private:
  static constexpr std::size_t block = 1U << 16U;

  struct Close {
    void operator()(std::FILE* file) const {
      if (file != stdin) std::fclose(file);
    }
  };

  /// ASCII, and no control.
  static bool is_plain(char c) { return static_cast<signed char>(c) >= ' '; }

  [[noreturn]] void fail_to_read() const {
    throw Error("cannot read " + name_ + ": " + std::generic_category().message(errno) +
                "; check the path");
  }

  bool give(std::string_view& line, std::size_t size, std::size_t ending, bool plain) {
    line = std::string_view(text_).substr(at_, size);
    at_ += size + ending;
    ++number_;
    if (plain) return true;
    while (line.starts_with("\uFEFF")) line.remove_prefix(3);  // the mark of byte order
    if (line.ends_with('\x1A')) line.remove_suffix(1);         // how DOS ends a file
    line = respelt_ = respell_(line);
    return true;
  }

  void begin() {
    read_block();
    if (const auto foreign = name_if_foreign(ending_, bytes_)) fail_at(0, std::string(*foreign));
    if (encoding_.empty() && bytes_.size() >= 2) {
      if (bytes_.starts_with("\xFF\xFE") || bytes_[1] == '\0') encoding_ = "UTF-16LE";
      if (bytes_.starts_with("\xFE\xFF") || bytes_[0] == '\0') encoding_ = "UTF-16BE";
    }
    decode_block();
  }

  void fill() {
    if (!holding_) text_.erase(0, std::exchange(at_, 0));
    if (text_.size() - at_ > max_line_bytes) {
      fail_at(number_ + 1, "the line is longer than the limit of 64 MiB; is this the right file?");
    }
    read_block();
    decode_block();
  }

  void read_block() {
    ended_ = true;
    if (!file_) return;
    const std::size_t left = bytes_.size();
    bytes_.resize(left + block);
    bytes_.resize(left + std::fread(bytes_.data() + left, 1, block, file_.get()));
    if (std::ferror(file_.get()) != 0) fail_to_read();
    ended_ = bytes_.size() < left + block;
  }

  bool decodes(Decoder& decoder, std::string& bytes, std::string& text) const {
    if (!decoder.decode(bytes, text)) return false;
    return !ended_ || (bytes.empty() && decoder.decode(bytes, text));
  }

  /// ASCII is the same in UTF-8 and Windows-1252, so the first block that has more chooses.
  void decode_block() {
    if (encoding_.empty()) {
      if (is_ascii(bytes_)) return text_.append(bytes_), bytes_.clear();
      Decoder trial("UTF-8");
      std::string bytes = bytes_;
      std::string text;
      is_encoding_guessed_ = !decodes(trial, bytes, text);
      encoding_ = is_encoding_guessed_ ? "WINDOWS-1252" : "UTF-8";
    }
    if (!decoder_) decoder_.emplace(encoding_);
    if (decodes(*decoder_, bytes_, text_)) return;
    const auto lines_ahead = std::ranges::count(std::string_view(text_).substr(at_), '\n');
    fail_at(number_ + 1 + static_cast<std::uint64_t>(lines_ahead),
            "this is not a text file in " + printable(encoding_) +
                ", or it is cut short; name its encoding with --encoding, or save it as UTF-8");
  }

  std::string name_;
  std::string ending_;
  std::string encoding_;
  Respell respell_ = as_spelt;
  std::unique_ptr<std::FILE, Close> file_;
  std::optional<Decoder> decoder_;
  std::string bytes_;  // read, and not yet decoded
  std::string text_;
  std::size_t at_ = 0;
  std::string respelt_;
  std::uint64_t number_ = 0;
  bool is_encoding_guessed_ = false;
  bool ended_ = false;
  bool holding_ = false;
};

}  // namespace probdp::detail
