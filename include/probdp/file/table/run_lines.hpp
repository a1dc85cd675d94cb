// Parts each line of a file into the states of one observed run.
#pragma once

#include "probdp/io/cell_splitter.hpp"
#include "probdp/io/separator.hpp"
#include "probdp/io/sheet.hpp"

namespace probdp::detail {

class RunLines final : public RowSource {
 public:
  explicit RunLines(LineReader& file) : file_(file) {
    const std::vector<std::string> lines = file.upcoming();
    std::size_t best = separators.size();
    for (const std::string& line : lines) {
      if (is_skipped(line)) continue;
      for (const char c : outside_quotes(plain(line))) best = std::min(best, separators.find(c));
    }
    if (best < separators.size()) separator_ = separators[best];
  }

  bool next(SheetRow& row) override {
    std::string_view line;
    if (!file_.next(line)) return false;
    row.line = file_.number();
    row.cells.clear();
    if (is_skipped(line)) return true;
    line_ = plain(line);
    if (!splitter_.split(line_, separator_)) file_.fail("a quote is never closed");
    require_one_separator();
    row.cells.swap(splitter_.cells);
    return true;
  }

 private:
  /// The first of these that the first lines have. With none, spaces part the states.
  static constexpr std::string_view separators = ">\t;,|";

  /// A name may begin with #, so a comment has a space after it.
  static bool is_skipped(std::string_view line) {
    line = trimmed(line);
    const std::size_t after_hashes = std::min(line.find_first_not_of('#'), line.size());
    const bool is_comment =
        after_hashes > 0 && (after_hashes == line.size() || line[after_hashes] == ' ');
    return is_comment || named_separator(line).has_value();
  }

  /// With every arrow as >, and without the quotes that a CSV of one column has around a whole run.
  static std::string plain(std::string_view line) {
    line = trimmed(line);
    const bool is_quoted_whole = line.starts_with('"') && line.find('"', 1) == line.size() - 1;
    std::string text(is_quoted_whole ? line.substr(1, line.size() - 2) : line);
    for (const char* arrow : {"-->", "->", "=>", ">>", "\u2192"}) text = replaced(text, arrow, ">");
    return is_quoted_whole && text.find('>') == std::string::npos ? std::string(line) : text;
  }

  static std::string outside_quotes(std::string_view line) {
    std::string outside;
    bool is_inside = false;
    for (const char c : line) {
      if (c == '"') is_inside = !is_inside;
      if (!is_inside) outside += c;
    }
    return outside;
  }

  /// In `a > b,3` the 3 is another column, which must not become part of a name.
  void require_one_separator() const {
    for (const char c : outside_quotes(line_)) {
      if (c == separator_ || c == '\t' || separators.find(c) == std::string_view::npos) continue;
      file_.fail("this line has a " + in_quotes({&c, 1}) + ", but the runs are parted by " +
                 (separator_ == ' ' || separator_ == '\t' ? "spaces or tabs"
                                                          : in_quotes({&separator_, 1})) +
                 "; keep only the runs in the file, and put double quotes around a name that "
                 "holds a separator");
    }
  }

  LineReader& file_;
  char separator_ = ' ';
  std::string line_;
  CellSplitter splitter_;
};

}  // namespace probdp::detail
