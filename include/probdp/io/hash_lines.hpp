// A line that begins with # is a comment, unless its first cell stands elsewhere as a state's name
// or it is NumPy's header.
#pragma once

#include <set>

#include "probdp/io/cell_splitter.hpp"
#include "probdp/io/headings.hpp"
#include "probdp/io/sheet.hpp"
#include "probdp/number/wording.hpp"

namespace probdp::detail {

class HashLines {
 public:
  /// To look for a name, it may hold the rest of the file in `max_bytes`.
  HashLines(LineReader& file, char separator, std::span<const std::string> first_lines,
            std::uint64_t max_bytes)
      : file_(file), separator_(separator), max_bytes_(max_bytes) {
    for (const std::string& line : first_lines) {
      splitter_.split(line, separator);
      if (!states_) find_state_columns();
      if (!line.starts_with('#') && holds_number(splitter_.cells))
        row_widths_.insert(splitter_.cells.size());
      learn(line);
    }
  }

  /// Words on the first line that may be either a comment or a row; empty if there was none so far.
  const std::string& doubt() const { return doubt_; }

  /// Takes in the names with a # that a line shows. The first cell of a line that may be a comment
  /// shows none, unless the line is a header of such names alone.
  void learn(std::string_view line) {
    if (line.find('#', 1) == std::string_view::npos || !splitter_.split(line, separator_)) return;
    const std::vector<std::string_view>& cells = splitter_.cells;
    const bool is_header = cells.size() > 1 && std::ranges::all_of(cells, has_hash_and_more);
    const bool may_be_comment = line.starts_with('#') && !is_header;
    if (may_be_comment && !holds_number(cells)) return;
    for (std::size_t i = may_be_comment ? 1 : 0; i < cells.size(); ++i) {
      const bool is_name = has_hash_and_more(cells[i]) || (cells[i] == "#" && separator_ != ' ');
      if (is_name && may_name_state(i, cells.size())) names_.emplace(cells[i]);
    }
  }

  /// As far as the lines read so far show. `cells` are those of the line.
  bool is_plain_comment(std::string_view line, std::span<const std::string_view> cells) const {
    return line.starts_with('#') && (cells.empty() || !names_.contains(cells[0]));
  }

  /// For a row that begins with #, and whose cells outlast a look ahead. A header loses its #.
  bool is_comment(SheetRow& row, bool is_first_row) {
    if (std::ranges::all_of(std::span(row.cells).subspan(1), &std::string_view::empty)) return true;
    const std::string first(row.cells[0]);
    const bool may_be_row = holds_number(row.cells) && !is_lone_hash(first);
    if (may_be_row && !is_first_row && has_id_with_hash(row)) {
      note_doubt(row,
                 "as a row, since its first column holds no states; if it is a comment, put a "
                 "space after the #");
      return false;
    }
    if (may_be_row && !names_.contains(first)) learn_all(row.line);
    if (names_.contains(first)) return false;
    const bool fits = row_widths_.empty() || row_widths_.contains(row.cells.size());
    if (is_first_row && take_as_header(row.cells)) return false;
    if (may_be_row && fits) {
      note_doubt(row, "as a comment, since " + in_quotes(first) +
                          " stands nowhere else; if it is a state, put it in quotes");
    }
    return true;
  }

 private:
  static bool has_hash_and_more(std::string_view cell) {
    return cell.starts_with('#') && cell.find_first_not_of('#') != std::string_view::npos;
  }

  /// Among spaces, that begins a remark.
  bool is_lone_hash(std::string_view cell) const { return cell == "#" && separator_ == ' '; }

  /// Leaves no trace on how the file's numbers are read.
  static bool holds_number(std::span<const std::string_view> cells) {
    return std::ranges::any_of(cells,
                               [](auto cell) { return CellNumbers().read(cell).has_value(); });
  }

  void find_state_columns() {
    if (holds_number(splitter_.cells)) return;
    const Header header(splitter_.cells);
    if (header.find_probability() != no_column) states_ = header.find_states();
    header_width_ = header.cells.size();
  }

  bool may_name_state(std::size_t column, std::size_t row_width) const {
    // R numbers its rows in a column that has no heading.
    const std::size_t shift = row_width == header_width_ + 1 ? 1 : 0;
    return !states_ || column == states_->from + shift || column == states_->to + shift;
  }

  /// As #1 is in a first column of ids or actions.
  bool has_id_with_hash(const SheetRow& row) const {
    return row.cells.size() == header_width_ && !may_name_state(0, header_width_) &&
           !row.cells[0].starts_with("# ");
  }

  void note_doubt(const SheetRow& row, const std::string& how) {
    if (doubt_.empty()) doubt_ = "line " + std::to_string(row.line) + " is taken " + how;
  }

  void learn_all(std::uint64_t line) {
    if (std::exchange(knows_all_, true)) return;
    const auto learn_and_go_on = [&](std::string_view each) {
      learn(each);
      return true;
    };
    if (file_.look_ahead(max_bytes_, learn_and_go_on)) return;
    throw LimitError(file_.place(line) +
                     "telling this comment from a row takes more memory than the limit; remove "
                     "it, or raise " +
                     option_name("max_bytes"));
  }

  /// NumPy writes its header after a #. It stands right above the rows, is as wide as they are, and
  /// has words, or whole numbers that rise.
  bool take_as_header(std::vector<std::string_view>& cells) {
    if (is_lone_hash(cells[0])) {
      cells.erase(cells.begin());
    } else if (cells[0].starts_with("# ")) {
      cells[0] = trimmed(cells[0].substr(1));
    }
    if (cells.size() < 2 || !is_above_row_of(cells.size())) return false;
    std::span columns(cells);
    while (columns.back().empty()) columns = columns.first(columns.size() - 1);
    if (!holds_number(columns.first(1))) columns = columns.subspan(1);  // it may be a corner
    const auto falls = [](std::string_view a, std::string_view b) {
      return !read_index(a) || read_index(a) >= read_index(b);
    };
    return !holds_number(columns) || (read_index(columns[0]).has_value() &&
                                      std::ranges::adjacent_find(columns, falls) == columns.end());
  }

  bool is_above_row_of(std::size_t width) {
    const std::vector<std::string> below = file_.upcoming(1);
    if (below.empty()) return false;
    splitter_.split(below[0], separator_);
    return splitter_.cells.size() == width && holds_number(splitter_.cells) &&
           !is_plain_comment(below[0], splitter_.cells);
  }

  LineReader& file_;
  char separator_;
  std::uint64_t max_bytes_;
  CellSplitter splitter_;
  /// Of a list of transitions. Unset if any column may name states.
  std::optional<Header::States> states_;
  std::size_t header_width_ = 0;
  std::set<std::size_t> row_widths_;
  std::set<std::string, std::less<>> names_;
  bool knows_all_ = false;
  std::string doubt_;
};

}  // namespace probdp::detail
