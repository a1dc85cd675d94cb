// The rows and cells of a table in a text file. The first lines decide what separates the cells.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "probdp/io/cell_numbers.hpp"
#include "probdp/io/line_reader.hpp"

namespace probdp::detail {

/// Splits one record. A space as the delimiter stands for any run of spaces and tabs.
class CellSplitter {
 public:
  /// False if a quote is still open at the end. The cells last until the next call.
  bool split(std::string_view record, char delimiter) {
    cells.clear();
    unquoted_.clear();
    unquoted_.reserve(record.size());
    delimiter_ = delimiter;
    if (delimiter == ' ') record = trimmed(record);
    for (std::size_t at = 0; at <= record.size(); ++at) {
      while (at < record.size() &&
             (record[at] == ' ' || (record[at] == '\t' && delimiter != '\t'))) {
        ++at;
      }
      if (record.substr(at).starts_with("=\"")) ++at;  // how a spreadsheet keeps 007 as text
      if (at < record.size() && (record[at] == '"' || record[at] == '\'')) {
        const Quoted quoted = take_quoted(record, at);
        if (quoted == Quoted::open && record[at] == '"') return false;
        if (quoted == Quoted::yes) continue;
      }
      const std::size_t first = at;
      while (at < record.size() && !ends_cell(record[at])) ++at;
      cells.push_back(trimmed(record.substr(first, at - first)));
    }
    return true;
  }

  std::vector<std::string_view> cells;

 private:
  enum class Quoted : std::uint8_t { yes, no, open };

  bool ends_cell(char c) const { return c == delimiter_ || (delimiter_ == ' ' && c == '\t'); }

  /// On success, leaves `at` on the delimiter after the cell.
  Quoted take_quoted(std::string_view record, std::size_t& at) {
    const char quote = record[at];
    const std::size_t first = unquoted_.size();
    for (std::size_t i = at + 1; i < record.size(); ++i) {
      const bool doubled = i + 1 < record.size() && record[i + 1] == quote;
      if (record[i] != quote || doubled) {
        unquoted_ += record[i];
        if (record[i] == quote) ++i;
        continue;
      }
      for (++i; i < record.size() && record[i] == ' ' && delimiter_ != ' ';) ++i;
      if (i < record.size() && !ends_cell(record[i])) {
        unquoted_.resize(first);
        return Quoted::no;
      }
      cells.push_back(trimmed(std::string_view(unquoted_).substr(first)));
      at = i;
      return Quoted::yes;
    }
    unquoted_.resize(first);
    return Quoted::open;
  }

  std::string unquoted_;
  char delimiter_ = ',';
};

class Sheet {
 public:
  using IsHeading = std::function<bool(std::string_view)>;

  /// Cells that `is_heading` knows help to find the delimiter.
  explicit Sheet(LineReader lines, const IsHeading& is_heading = nullptr)
      : lines_(std::move(lines)) {
    std::size_t bytes = 0;
    while (ahead_.size() < 200 && (bytes < 1U << 20U || ahead_.size() < 4) && read_ahead()) {
      bytes += ahead_.empty() ? 0 : ahead_.back().text.size();
    }
    if (delimiter_ == 0) choose_delimiter(is_heading);
    if (delimiter_ == ';') numbers_.expect_commas();
    survey();
  }

  const LineReader& source() const { return lines_; }
  /// Where the row begins.
  std::uint64_t line() const { return line_; }
  /// The row's cells, trimmed, without the blank ones at its end.
  std::span<const std::string_view> cells() const { return splitter_.cells; }
  /// Blank beyond the end of the row.
  std::string_view cell(std::size_t i) const { return i < cells().size() ? cells()[i] : ""; }
  /// How many cells the row has, blank ones at its end included.
  std::size_t written() const { return written_; }
  /// The commonest `written()` among the first rows that hold a number.
  std::size_t usual_width() const { return usual_width_; }
  char delimiter() const { return delimiter_; }
  bool bracketed() const { return bracketed_; }

  [[noreturn]] void fail(const std::string& what) const { lines_.fail_at(line_, what); }

  /// Moves to the next row that is neither blank nor a comment. False at the end.
  bool next() {
    for (std::string_view text; next_line(text);) {
      if (!splitter_.split(text, delimiter_)) join_lines(text);
      written_ = cells().size();
      while (!cells().empty() && cells().back().empty()) splitter_.cells.pop_back();
      if (!cells().empty() && !(text.starts_with('#') && is_comment())) return any_row_ = true;
    }
    return false;
  }

  bool is_number(std::string_view text) { return numbers_.read(text).has_value(); }

  /// Valid until the next call. `what` names the number in an error.
  Numeral number(std::string_view text, std::string_view what, std::uint64_t at_line = 0) {
    const std::optional<Numeral> numeral = numbers_.read(text);
    if (numeral && !numbers_.doubt()) return *numeral;
    lines_.fail_at(
        at_line != 0 ? at_line : line_,
        "the " + std::string(what) + " " + in_quotes(text) + " " +
            (numeral ? "may have a decimal mark or a mark for thousands; save the file without "
                       "marks for thousands, or with a point as the decimal mark"
                     : NumeralScanner(text).fault()));
  }

 private:
  struct Line {
    std::string text;
    std::uint64_t number;
  };

  bool read_ahead() {
    std::string_view text;
    if (!lines_.next(text)) return false;
    const std::string_view bare = trimmed(text);
    if (!begun_ && !bare.empty()) {
      const std::string hint = replaced(lower_case(text), "\"", "");
      if (hint.starts_with("sep=") && hint.size() > 4 && delimiter_ == 0) {
        delimiter_ = hint[4];
        return true;
      }
      begun_ = true;
      const std::size_t first = bare.find_first_not_of("[{ ", bare.starts_with("array(") ? 6 : 0);
      bracketed_ = first != 0 &&
                   (first == std::string_view::npos ||
                    std::string_view("0123456789.-").find(bare[first]) != std::string_view::npos);
    }
    if (bracketed_) {
      unbracket(bare);
    } else if (!bare.empty() || !ahead_.empty()) {
      ahead_.push_back({std::string(text), lines_.number()});
    }
    return true;
  }

  /// In a nested list, as Python, JSON and C write one, a row ends at a closing bracket.
  void unbracket(std::string_view text) {
    for (const char c : text.substr(text.starts_with("array(") ? 6 : 0)) {
      if (c == ']' || c == '}' || c == ';') {
        if (!trimmed(open_row_).empty()) ahead_.push_back({open_row_, lines_.number()});
        open_row_.clear();
      } else {
        open_row_ += c == '[' || c == '{' || c == ',' || c == ')' ? ' ' : c;
      }
    }
    open_row_ += ' ';
    if (open_row_.size() > max_line_bytes) lines_.fail("a bracket is never closed");
  }

  bool next_line(std::string_view& text) {
    while (ahead_.empty() && bracketed_ && read_ahead()) {
    }
    if (ahead_.empty()) {
      if (!trimmed(open_row_).empty()) lines_.fail("a bracket is never closed; is the file whole?");
      const bool more = lines_.next(text);
      line_ = lines_.number();
      return more;
    }
    text = current_ = std::move(ahead_.front().text);
    line_ = ahead_.front().number;
    ahead_.pop_front();
    return true;
  }

  /// A quoted cell may hold line breaks.
  void join_lines(std::string_view& text) {
    const std::uint64_t first = line_;
    joined_ = text;
    for (int count = 0; count < 100 && joined_.size() < 1U << 20U && next_line(text); ++count) {
      if (!splitter_.split(joined_.append("\n").append(text), delimiter_)) continue;
      line_ = first;
      text = joined_;
      return;
    }
    lines_.fail_at(first, "a quote is never closed; close it, or write a quote in a name as \"\"");
  }

  /// A line that begins with # is a row only if it has the shape of one. NumPy writes its header
  /// so.
  bool is_comment() {
    std::vector<std::string_view>& all = splitter_.cells;
    const bool spaced = all[0] == "#" || all[0].starts_with("# ");
    if (spaced && all[0] == "#" && delimiter_ == ' ') {
      all.erase(all.begin());
      --written_;
    } else if (spaced && all[0] != "#") {
      all[0] = trimmed(all[0].substr(1));
    }
    if (written_ != usual_width_ || all.size() < 2) return true;
    if (!spaced) return any_row_ && !holds_number(all);
    const auto next_row =
        std::ranges::find_if(ahead_, [](const Line& l) { return !l.text.empty(); });
    if (any_row_ || next_row == ahead_.end() || next_row->text.starts_with('#')) return true;
    CellSplitter splitter;
    splitter.split(next_row->text, delimiter_);
    return !holds_number(splitter.cells);
  }

  bool holds_number(std::span<const std::string_view> all) {
    return std::ranges::any_of(all, [&](std::string_view text) { return is_number(text); });
  }

  /// How well the cells just split look like a row: known headings, and else text in numbers. A
  /// space may be part of a name or a title, so it counts for less unless it parts decimal commas.
  std::size_t likeness(char delimiter, CellNumbers& numbers, const IsHeading& is_heading) const {
    std::size_t score = 0;
    std::size_t headings = 0;
    for (const std::string_view text : cells()) {
      const std::size_t comma = text.find(',');
      const bool parted =
          comma == 0 || (comma != std::string_view::npos && comma + 1 == text.size());
      const std::size_t weight = delimiter == ' ' && comma == std::string_view::npos ? 2 : 3;
      if (!parted && numbers.read(text)) score += weight * text.size();
      if (is_heading && delimiter != ' ' && is_heading(text)) ++headings;
    }
    return score + (headings > 1 ? headings << 24U : 0);
  }

  void choose_delimiter(const IsHeading& is_heading) {
    std::size_t best = 0;
    delimiter_ = '\t';
    for (const char delimiter : {'\t', ';', ',', '|', ' '}) {
      std::size_t score = 0;
      CellNumbers numbers;
      for (const Line& each : ahead_) {
        splitter_.split(each.text, delimiter);
        if (cells().size() > 1 && !each.text.starts_with('#'))
          score += likeness(delimiter, numbers, is_heading);
      }
      if (score <= best) continue;
      best = score;
      delimiter_ = delimiter;
    }
  }

  /// Finds the usual width, and shows `numbers_` the file's decimal mark.
  void survey() {
    std::map<std::size_t, std::size_t> widths;
    for (const Line& each : ahead_) {
      if (each.text.starts_with('#')) continue;
      splitter_.split(each.text, delimiter_);
      const auto count = std::ranges::count_if(cells(), [&](auto text) { return is_number(text); });
      if (count > 0) ++widths[cells().size()];
    }
    for (std::size_t most = 0; const auto& [width, count] : widths) {
      if (count >= most) std::tie(usual_width_, most) = std::pair(width, count);
    }
  }

  LineReader lines_;
  std::deque<Line> ahead_;
  std::string current_;
  std::string joined_;
  std::string open_row_;
  CellSplitter splitter_;
  CellNumbers numbers_;
  char delimiter_ = 0;
  bool begun_ = false;
  bool bracketed_ = false;
  bool any_row_ = false;
  std::uint64_t line_ = 0;
  std::size_t written_ = 0;
  std::size_t usual_width_ = 0;
};

}  // namespace probdp::detail
