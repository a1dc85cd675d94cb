// The rows of a CSV file and its kin, where one character parts the cells.
#pragma once

#include "probdp/io/hash_lines.hpp"
#include "probdp/io/separator.hpp"

namespace probdp::detail {

class SeparatedRows final : public RowSource {
 public:
  /// To tell a comment from a row, it may hold the rest of the file in `max_bytes`.
  SeparatedRows(LineReader& file, std::uint64_t max_bytes)
      : file_(file),
        separator_(take_separator(file)),
        hash_lines_(file, separator_, file.upcoming(), max_bytes),
        is_markdown_(separator_ == '|' && std::ranges::any_of(file.upcoming(), is_markdown_rule)) {}

  /// Semicolons part the cells where commas are decimal.
  bool may_have_decimal_commas() const override { return separator_ == ';'; }
  std::string doubt() const override { return hash_lines_.doubt(); }

  bool next(SheetRow& row) override {
    for (std::string_view line; file_.next(line);) {
      if (is_markdown_ && is_markdown_rule(line)) continue;
      if (is_markdown_) line = without_outer_bars(trimmed(line));
      row.line = file_.number();
      const bool may_be_comment = line.starts_with('#');
      if (may_be_comment) line = held_.assign(line);  // so that it outlasts a look ahead
      hash_lines_.learn(line);
      if (!splitter_.split(line, separator_)) {
        if (hash_lines_.is_plain_comment(line, splitter_.cells)) continue;
        join_lines(line);
      }
      row.cells.swap(splitter_.cells);
      if (may_be_comment && hash_lines_.is_comment(row, is_before_rows_)) continue;
      is_before_rows_ = is_before_rows_ && std::ranges::all_of(row.cells, &std::string_view::empty);
      return true;
    }
    return false;
  }

 private:
  /// Skips the line that names it, if there is one.
  static char take_separator(LineReader& file) {
    const std::vector<std::string> lines = file.upcoming();
    const std::optional<char> named = lines.empty() ? std::nullopt : named_separator(lines[0]);
    if (!named) return choose_separator(lines);
    for (std::string_view line; file.next(line) && line != lines[0];) {
    }
    return *named;
  }

  /// Such as |---|--:| under the headings.
  static bool is_markdown_rule(std::string_view line) {
    return line.find_first_not_of("-:| ") == std::string_view::npos &&
           line.find("--") != std::string_view::npos;
  }

  static std::string_view without_outer_bars(std::string_view line) {
    const bool has_both = line.size() > 1 && line.starts_with('|') && line.ends_with('|');
    return has_both ? line.substr(1, line.size() - 2) : line;
  }

  /// A quoted cell may hold line breaks.
  void join_lines(std::string_view line) {
    constexpr int most_lines = 100;
    constexpr std::size_t most_bytes = 1U << 20U;
    const std::uint64_t first = file_.number();
    held_ = std::string(line);
    for (int count = 0; count < most_lines && held_.size() < most_bytes && file_.next(line);
         ++count) {
      if (splitter_.split(held_.append("\n").append(line), separator_)) return;
    }
    file_.fail_at(first, "a quote is never closed; close it, or write a quote in a name as \"\"");
  }

  LineReader& file_;
  char separator_;
  HashLines hash_lines_;
  bool is_markdown_;
  CellSplitter splitter_;
  std::string held_;
  bool is_before_rows_ = true;
};

}  // namespace probdp::detail
