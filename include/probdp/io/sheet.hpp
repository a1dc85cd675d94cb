// The rows and cells of a table in a text file. The first lines decide what separates the cells.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "probdp/io/cell_numbers.hpp"
#include "probdp/io/hash_names.hpp"
#include "probdp/io/line_reader.hpp"

namespace probdp::detail {

class Sheet {
 public:
  /// What its reader knows of a table's headings.
  struct Headings {
    /// Such cells help to find the delimiter.
    bool (*is_known)(std::string_view cell);
    /// Nothing unless the row is the header of a list of transitions.
    std::optional<StateColumns> (*state_columns)(std::span<const std::string_view> row);
  };

  /// To tell a comment from a row, it may hold the rest of the file in `max_bytes`.
  explicit Sheet(LineReader lines, std::optional<Headings> headings = std::nullopt,
                 std::uint64_t max_bytes = 1U << 30U)
      : lines_(std::move(lines)), max_bytes_(max_bytes), headings_(headings) {
    std::size_t bytes = 0;
    while (ahead_.size() < 200 && (bytes < 1U << 20U || ahead_.size() < 4) && read_ahead()) {
      bytes += ahead_.empty() ? 0 : ahead_.back().text.size();
    }
    if (delimiter_ == 0) choose_delimiter();
    if (delimiter_ == ';') numbers_.expect_commas();
    learn_first_hash_names();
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

  /// Words on the first line that may be either a comment or a row; empty if there was none so far.
  const std::string& doubt() const { return doubt_; }

  /// Moves to the next row that is neither blank nor a comment. False at the end.
  bool next() {
    for (std::string_view text; next_line(text);) {
      const bool may_be_comment = text.starts_with('#');
      if (may_be_comment) text = joined_.assign(text);  // so that it outlasts a look ahead
      hash_names_.learn(text, delimiter_);
      if (!splitter_.split(text, delimiter_)) {
        if (is_plain_comment(text, splitter_)) continue;
        join_lines(text);
      }
      written_ = cells().size();
      while (!cells().empty() && cells().back().empty()) splitter_.cells.pop_back();
      if (!cells().empty() && !(may_be_comment && is_comment())) return any_row_ = true;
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
    joined_ = std::string(text);
    for (int count = 0; count < 100 && joined_.size() < 1U << 20U && next_line(text); ++count) {
      if (!splitter_.split(joined_.append("\n").append(text), delimiter_)) continue;
      line_ = first;
      text = joined_;
      return;
    }
    lines_.fail_at(first, "a quote is never closed; close it, or write a quote in a name as \"\"");
  }

  /// Of a row that begins with #.
  bool is_comment() {
    if (cells().size() < 2) return true;
    // Among spaces, a # alone begins a remark.
    const bool may_be_row =
        HashNames::holds_number(cells()) && !(cell(0) == "#" && delimiter_ == ' ');
    const std::string first(cell(0));
    if (may_be_row && any_row_ && is_row_with_hash_in_other_column(first, written_)) {
      note_doubt(
          "as a row, since its first column holds no states; if it is a comment, put a space after "
          "the #");
      return false;
    }
    if (may_be_row && !hash_names_.contains(first)) learn_all_hash_names();
    if (hash_names_.contains(first)) return false;
    const bool fits = usual_width_ == 0 || written_ == usual_width_;
    if (!any_row_ && take_as_header()) return false;
    if (may_be_row && fits) {
      note_doubt("as a comment, since " + in_quotes(first) +
                 " stands nowhere else; if it is a state, put it in quotes");
    }
    return true;
  }

  /// As #1 is in a first column of ids or actions.
  bool is_row_with_hash_in_other_column(std::string_view first, std::size_t width) const {
    return !hash_names_.may_name_state(0, width) && width == hash_names_.columns->width &&
           !first.starts_with("# ");
  }

  void note_doubt(const std::string& how) {
    if (doubt_.empty()) doubt_ = "line " + std::to_string(line_) + " is taken " + how;
  }

  void learn_first_hash_names() {
    for (const Line& each : ahead_) {
      splitter_.split(each.text, delimiter_);
      if (headings_ && !hash_names_.columns)
        hash_names_.columns = headings_->state_columns(cells());
      hash_names_.learn(each.text, delimiter_);
    }
  }

  void learn_all_hash_names() {
    if (std::exchange(knows_all_hash_names_, true) || bracketed_) return;
    if (lines_.look_ahead(max_bytes_, [&](auto line) { hash_names_.learn(line, delimiter_); }))
      return;
    throw LimitError(
        lines_.name() + ", line " + std::to_string(line_) +
        ": telling this comment from a row takes more memory than the limit; remove it, "
        "or raise max_bytes (--max-bytes)");
  }

  /// NumPy writes its header after a #. It is as wide as the rows, stands right above them, and has
  /// words, or whole numbers that rise.
  bool take_as_header() {
    std::vector<std::string_view>& all = splitter_.cells;
    if (all[0] == "#" && delimiter_ == ' ') {
      all.erase(all.begin());
      --written_;
    } else if (all[0].starts_with("# ")) {
      all[0] = trimmed(all[0].substr(1));
    }
    const auto next_row =
        std::ranges::find_if(ahead_, [](const Line& l) { return !l.text.empty(); });
    if (written_ != usual_width_ || all.size() < 2 || next_row == ahead_.end()) return false;
    CellSplitter below;
    below.split(next_row->text, delimiter_);
    if (is_plain_comment(next_row->text, below) || !HashNames::holds_number(below.cells))
      return false;
    const auto rest = std::span(all).subspan(
        HashNames::holds_number(std::span(all).first(1)) ? 0 : 1);  // a corner is no column
    const auto is_whole = [](std::string_view text) {
      return text.find_first_not_of("0123456789") == std::string_view::npos;
    };
    const auto falls = [](std::string_view a, std::string_view b) {
      return std::pair(a.size(), a) >= std::pair(b.size(), b);
    };
    return !HashNames::holds_number(rest) ||
           (std::ranges::all_of(rest, is_whole) &&
            std::ranges::adjacent_find(rest, falls) == rest.end());
  }

  /// As far as the lines read so far show. `split` holds its cells.
  bool is_plain_comment(std::string_view line, const CellSplitter& split) const {
    return line.starts_with('#') && (split.cells.empty() || !hash_names_.contains(split.cells[0]));
  }

  /// How well the cells just split look like a row: known headings, and else text in numbers. A
  /// space may be part of a name or a title, so it counts for less unless it parts decimal commas.
  std::size_t likeness(char delimiter, CellNumbers& numbers) const {
    std::size_t score = 0;
    std::size_t headings = 0;
    for (const std::string_view text : cells()) {
      const std::size_t comma = text.find(',');
      const bool parted =
          comma == 0 || (comma != std::string_view::npos && comma + 1 == text.size());
      const std::size_t weight = delimiter == ' ' && comma == std::string_view::npos ? 2 : 3;
      if (!parted && numbers.read(text)) score += weight * text.size();
      if (headings_ && delimiter != ' ' && headings_->is_known(text)) ++headings;
    }
    return score + (headings > 1 ? headings << 24U : 0);
  }

  void choose_delimiter() {
    // Lines that begin with # count only where the others tie.
    std::pair<std::size_t, std::size_t> best;
    delimiter_ = '\t';
    for (const char delimiter : {'\t', ';', ',', '|', ' '}) {
      std::pair<std::size_t, std::size_t> score;
      CellNumbers numbers;
      for (const Line& each : ahead_) {
        splitter_.split(each.text, delimiter);
        if (cells().size() < 2) continue;
        if (!each.text.starts_with('#')) {
          score.first += likeness(delimiter, numbers);
        } else {
          CellNumbers apart;
          score.second += likeness(delimiter, apart);
        }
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
      splitter_.split(each.text, delimiter_);
      if (is_plain_comment(each.text, splitter_)) continue;
      const auto count = std::ranges::count_if(cells(), [&](auto text) { return is_number(text); });
      if (count > 0) ++widths[cells().size()];
    }
    for (std::size_t most = 0; const auto& [width, count] : widths) {
      if (count >= most) std::tie(usual_width_, most) = std::pair(width, count);
    }
  }

  LineReader lines_;
  std::uint64_t max_bytes_;
  std::optional<Headings> headings_;
  std::deque<Line> ahead_;
  std::string current_;
  std::string joined_;
  std::string open_row_;
  CellSplitter splitter_;
  CellNumbers numbers_;
  HashNames hash_names_;
  bool knows_all_hash_names_ = false;
  std::string doubt_;
  char delimiter_ = 0;
  bool begun_ = false;
  bool bracketed_ = false;
  bool any_row_ = false;
  std::uint64_t line_ = 0;
  std::size_t written_ = 0;
  std::size_t usual_width_ = 0;
};

}  // namespace probdp::detail
