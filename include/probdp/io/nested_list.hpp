// The rows of a list of lists as a program's source has one, in Python, C, MATLAB or NumPy's print.
#pragma once

#include "probdp/io/cell_splitter.hpp"
#include "probdp/io/sheet.hpp"

namespace probdp::detail {

/// A row ends at a closing bracket or a semicolon. Brackets are only counted, so any depth will do.
class NestedList final : public RowSource {
 public:
  /// What a single list that spans lines is.
  enum class LoneList : std::uint8_t { row, matlab_matrix };

  NestedList(LineReader& file, LoneList lone_list) : file_(file) {
    std::ptrdiff_t lists = 0;
    bool has_semicolons = false;
    for (const std::string& line : file.upcoming()) {
      lists += std::ranges::count_if(line, opens_list);
      has_semicolons = has_semicolons || line.find(';') < line.find(']');
    }
    is_matlab_ = lists == 1 && lone_list == LoneList::matlab_matrix;
    has_row_on_each_line_ = is_matlab_ && !has_semicolons;
  }

  /// Whether a file that begins with these lines is one.
  static bool begins(std::span<const std::string> lines) {
    const auto first = std::ranges::find_if_not(lines, is_comment);
    if (first == lines.end()) return false;
    const std::string_view list = from_first_bracket(trimmed(*first));
    if (list.empty()) return false;
    const std::size_t item = list.find_first_not_of("[{ \t");
    if (item == std::string_view::npos || is_comment(list.substr(item))) return true;
    // A name such as [0-9] or R's [1,] stands before the other cells of its row.
    const std::size_t end = list.find_first_of("]}");
    const bool is_name = list == trimmed(*first) && item == 1 && end != std::string_view::npos &&
                         !is_comment_or_blank(list.substr(end + 1), ",;) \t") &&
                         list.find_first_of("[{", end) == std::string_view::npos;
    return !is_name &&
           std::string_view("0123456789.-'\"").find(list[item]) != std::string_view::npos;
  }

  bool next(SheetRow& row) override {
    items_.clear();
    while (skip_to_text()) {
      const char c = rest_[0];
      if (c == '"' || c == '\'') {
        take_quoted();
        continue;
      }
      if (rest_.starts_with(ellipsis)) refuse_if_abridged();
      rest_.remove_prefix(1);
      const bool opens = opens_list(c);
      const bool closes = c == ']' || c == '}';
      if (opens) ++depth_;
      if (closes) --depth_;
      if (!closes && c != ';') {
        add_to_row(opens || c == ',' || c == '\t' ? ' ' : c);
      } else if (closes || !trimmed(items_).empty()) {
        return give(row);  // a list of lists ends in a blank row
      }
    }
    if (depth_ > 0) file_.fail("a bracket is never closed; is the file whole?");
    return false;
  }

 private:
  /// In MATLAB it goes on to the next line. In NumPy's print it stands for what was left out.
  static constexpr std::string_view ellipsis = "...";

  static bool opens_list(char c) { return c == '[' || c == '{'; }

  static bool is_comment(std::string_view text) {
    text = trimmed(text);
    return text.starts_with('#') || text.starts_with("//") || text.starts_with("/*") ||
           text.starts_with('%');
  }

  static bool is_comment_or_blank(std::string_view text, std::string_view blanks) {
    const std::size_t first = text.find_first_not_of(blanks);
    return first == std::string_view::npos || is_comment(text.substr(first));
  }

  /// What follows any `P =` and `np.array(`, if that begins with a bracket.
  static std::string_view from_first_bracket(std::string_view line) {
    const std::size_t equals = line.find('=');
    if (equals < line.find_first_of(",;|\"'\t")) line = trimmed(line.substr(equals + 1));
    const std::size_t call = line.find_first_not_of("abcdefghijklmnopqrstuvwxyzMA._");
    if (call != std::string_view::npos && call > 0 && line[call] == '(')
      line = trimmed(line.substr(call + 1));
    return line.starts_with('[') || line.starts_with('{') ? line : std::string_view();
  }

  /// Passes comments, the ends of lines, and what stands around the lists. False at the end.
  bool skip_to_text() {
    for (;;) {
      if (rest_.empty() && take_line_break()) {
        rest_ = ";";
      } else if (rest_.empty()) {
        if (items_.size() > max_line_bytes) file_.fail("a bracket is never closed");
        if (!file_.next(rest_)) return false;
        add_to_row(' ');
        if (depth_ == 0 && !from_first_bracket(trimmed(rest_)).empty())
          rest_ = from_first_bracket(trimmed(rest_));
      } else if (is_in_block_comment_ || rest_.starts_with("/*")) {
        const std::size_t end = rest_.find("*/");
        is_in_block_comment_ = end == std::string_view::npos;
        rest_.remove_prefix(is_in_block_comment_ ? rest_.size() : end + 2);
      } else if (starts_line_comment()) {
        rest_ = {};
      } else if (depth_ > 0 || opens_list(rest_[0])) {
        return true;
      } else {
        skip_outside();
      }
    }
  }

  void refuse_if_abridged() const {
    if (is_matlab_ && is_comment_or_blank(rest_.substr(ellipsis.size()), " \t")) return;
    file_.fail("'...' shows that a print left values out; save them all, as numpy.savetxt does");
  }

  /// One space stands for many, so that looking back at the last item costs no more after many
  /// blank lines.
  void add_to_row(char c) {
    if (c != ' ' || !items_.ends_with(' ')) items_ += c;
  }

  /// True if it ends a row. An ellipsis before it is removed.
  bool take_line_break() {
    if (!is_matlab_ || is_in_block_comment_) return false;
    if (!trimmed(items_).ends_with(ellipsis))
      return has_row_on_each_line_ && !trimmed(items_).empty();
    items_.erase(items_.rfind(ellipsis));
    return false;
  }

  /// A % after a digit is percent unless a word follows, and a backslash continues the line.
  bool starts_line_comment() const {
    if (rest_[0] != '%') return rest_[0] == '#' || rest_.starts_with("//") || rest_ == "\\";
    const std::string_view before = trimmed(items_);
    const std::string_view after = trimmed(rest_.substr(1));
    const bool is_before_word = !after.empty() && is_ascii_letter(after[0]);
    return before.empty() || !is_digit(before.back()) || is_before_word;
  }

  /// Anything else after a list, such as `/ 4` or a mark to transpose it, would change its meaning.
  void skip_outside() {
    if (std::string_view(",;) \t").find(rest_[0]) != std::string_view::npos) {
      rest_.remove_prefix(1);
    } else if (rest_.starts_with("dtype")) {
      rest_.remove_prefix(std::min(rest_.find(')'), rest_.size()));
    } else {
      file_.fail(in_quotes(rest_) + " stands outside the brackets; keep only the list in the file");
    }
  }

  void take_quoted() {
    const std::size_t end = rest_.find(rest_[0], 1);
    if (end == std::string_view::npos) file_.fail("a quote is never closed");
    items_ += rest_.substr(0, end + 1);
    rest_.remove_prefix(end + 1);
  }

  bool give(SheetRow& row) {
    items_ = replaced(replaced(items_, " / ", "/"), " %", "%");
    if (!splitter_.split(items_, ' ')) file_.fail("a quote is never closed");
    row.cells.swap(splitter_.cells);
    row.line = file_.number();
    return true;
  }

  LineReader& file_;
  std::string_view rest_;  // of the line
  std::string items_;      // of the row, with spaces between
  CellSplitter splitter_;
  std::int64_t depth_ = 0;
  bool is_in_block_comment_ = false;
  bool is_matlab_ = false;
  bool has_row_on_each_line_ = false;
};

}  // namespace probdp::detail
