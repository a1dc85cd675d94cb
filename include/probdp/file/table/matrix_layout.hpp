// Finds where a matrix begins, and whether it has a header and labels on its rows.
#pragma once

#include <set>

#include "probdp/file/network.hpp"
#include "probdp/io/headings.hpp"
#include "probdp/io/sheet.hpp"

namespace probdp::detail {

struct MatrixLayout {
  /// The place in the head of the first row of numbers.
  std::size_t first = 0;
  /// Empty if there is no header, or one of numbers that only the count of the rows can reveal.
  std::vector<std::string> columns = {};
  bool labelled = false;
  /// Its corner says so. That is too often a slip to be followed.
  bool may_be_by_columns = false;
};

class MatrixLayoutFinder {
 public:
  MatrixLayoutFinder(Sheet& sheet, std::vector<std::string>& notes)
      : sheet_(sheet), head_(sheet.head), notes_(notes) {}

  MatrixLayout find() {
    drop_blank_margin();
    sort_out_word_columns();
    find_width();
    const std::size_t top = after_titles();
    const Rows below = Rows(head_).subspan(top + 1);
    find_labels(below);
    if (!is_header(head_[top])) return {top, {}, starts_with_words(Rows(head_).subspan(top))};
    MatrixLayout layout{top + 1, head_[top].cells,
                        shows_labels(head_[top], below) || starts_with_words(below)};
    if (layout.labelled && has_corner(head_[top])) layout.columns.erase(layout.columns.begin());
    layout.may_be_by_columns = calls_rows_to(top);
    return layout;
  }

 private:
  using Rows = std::span<const HeldRow>;

  bool has_numbers(const HeldRow& row) const { return sheet_.numbers_in(row) > 0; }

  bool has_words_after_first(const HeldRow& row) const {
    return std::any_of(row.cells.begin() + 1, row.cells.end(),
                       [&](const std::string& cell) { return sheet_.is_word(cell); });
  }

  /// R gives the corner no cell at all.
  bool is_one_cell_short(const HeldRow& row) const {
    return row.written + 1 == sheet_.usual_width();
  }

  void drop_blank_margin() {
    constexpr int widest = 10;
    const auto is_indented = [](const HeldRow& row) {
      return row.cells[0].empty() || row.cells.size() == 1;
    };
    const auto has_names = [&](const HeldRow& row) { return has_words_after_first(row); };
    for (int i = 0; i < widest; ++i) {
      if (!std::ranges::all_of(head_, is_indented) || std::ranges::none_of(head_, has_names))
        return;
      sheet_.drop_column(0);
    }
  }

  /// A later column of words holds the labels if most are headings, and else remarks.
  void sort_out_word_columns() {
    constexpr std::size_t widest = 1000;
    const auto first = std::ranges::find_if(head_, [&](auto& row) { return has_numbers(row); });
    if (first == head_.begin() || first == head_.end()) return;
    HeldRow header = *(first - 1);
    header.cells.resize(header.written);
    if (header.written != sheet_.usual_width() || header.cells.size() > widest) return;
    const std::vector<HeldRow> rows(first, head_.end());
    std::set<std::string_view> headings;
    for (const std::string& heading : header.cells) headings.insert(bare(heading));
    for (std::size_t column = header.cells.size(); column-- > 1;) {
      if (!holds_only_words(column, header.cells[column], rows)) continue;
      const auto labels = std::ranges::count_if(rows, [&](const HeldRow& row) {
        return !row.cell(column).empty() && headings.contains(bare(row.cell(column)));
      });
      if (2 * labels > std::ssize(rows)) return sheet_.bring_column_first(column);
      if (rows.size() == 1) continue;  // it may be a slip in a number
      notes_.push_back("column not used: " + in_quotes(header.cells[column]));
      sheet_.drop_column(column);
    }
  }

  static std::string_view bare(std::string_view name) {
    const std::string_view rest = without_word(name, " from current to next ");
    return rest.empty() ? name : rest;
  }

  /// And is not that of a state.
  bool holds_only_words(std::size_t column, const std::string& heading, Rows rows) const {
    bool has_word = false;
    for (const HeldRow& row : rows) {
      if (sheet_.is_number(row.cell(column)) || bare(row.cells[0]) == bare(heading)) return false;
      has_word = has_word || (!row.cell(column).empty() && row.cell(column) != "-");
    }
    return has_word;
  }

  /// Spaces part a title into many cells, and one may be a number.
  bool is_sentence(const HeldRow& row) const {
    constexpr std::ptrdiff_t fewest_words = 5;
    if (sheet_.numbers_in(row) > 1) return false;
    const std::set<std::string_view> cells(row.cells.begin(), row.cells.end());
    return std::ranges::count_if(cells, has_letters) >= fewest_words;
  }

  void find_width() {
    for (const HeldRow& row : head_) {
      if (has_numbers(row) && !is_sentence(row)) width_ = std::max(width_, row.cells.size());
    }
    if (width_ != 0) return;
    sheet_.fail(0,
                "there are no probabilities; give a matrix, or columns named from, to and "
                "probability. For observed runs, one on each line, give --sequences");
  }

  /// It has no number, or is a short line such as "Year, 2024".
  bool may_be_title(const HeldRow& row) const {
    const auto filled = std::ssize(row.cells) - std::ranges::count(row.cells, "");
    const bool is_short = filled <= 2 && row.cells.size() + 1 < width_;
    return !has_numbers(row) || is_sentence(row) || (sheet_.is_word(row.cells[0]) && is_short);
  }

  /// As "P =" and "Transition matrix:" do, which spaces part into as many cells as a small header.
  bool announces_matrix(const HeldRow& row) const {
    const std::string& last = row.cells.back();
    const auto ends_in_colon = [](const std::string& cell) { return cell.ends_with(':'); };
    const auto has_it_as_label = [&](const HeldRow& other) { return other.cells[0] == last; };
    if (row.cells[0].empty() || std::ranges::any_of(head_, has_it_as_label)) return false;
    if (last == "=") return row.cells.size() == 2 && has_letters(row.cells[0]);
    return ends_in_colon(last) && std::ranges::count_if(row.cells, ends_in_colon) == 1;
  }

  /// The place of the header, or else of the first row.
  std::size_t after_titles() const {
    std::size_t titles = 0;
    while (titles + 1 < head_.size() && may_be_title(head_[titles])) ++titles;
    const auto is_wide_and_worded = [&](std::size_t i) {
      const HeldRow& row = head_[i];
      const bool is_long_title = row.cells.size() > width_ && is_sentence(row) && has_numbers(row);
      if (is_long_title || announces_matrix(row)) return false;
      return row.cells.size() + 1 >= width_ && has_words_after_first(row);
    };
    for (std::size_t i = titles; i-- > 0;) {
      if (is_wide_and_worded(i)) return i;
    }
    if (is_wide_and_worded(titles)) return titles;
    // With no header of words, a label and one number are a row, unless a blank corner follows.
    std::size_t first = 0;
    while (!has_numbers(head_[first]) || is_sentence(head_[first])) ++first;
    return first + 1 == titles && head_[titles].cells[0].empty() ? titles : first;
  }

  void find_labels(Rows below) {
    for (const HeldRow& row : below) {
      const bool names_index = row.cells.size() == 1 && sheet_.is_word(row.cells[0]);  // in pandas
      if (names_index) continue;
      labels_.insert(canonical_name(row.cells[0]));
      ++row_count_;
    }
  }

  static std::set<std::string> names_in(const HeldRow& row) {
    std::set<std::string> names;
    for (const std::string& cell : row.cells) names.insert(canonical_name(cell));
    return names;
  }

  bool is_header(const HeldRow& top) const {
    return has_words_after_first(top) || !has_numbers(top) || is_header_of_numbers(top);
  }

  /// They differ, as do the labels below, which they mostly match; and the corner is no number.
  bool is_header_of_numbers(const HeldRow& top) const {
    const std::set<std::string> names = names_in(top);
    const bool all_differ = names.size() == top.cells.size() && labels_.size() == row_count_;
    if (!all_differ || top.cells.size() < 2 || labels_.contains("")) return false;
    const auto matches = static_cast<std::size_t>(
        std::ranges::count_if(labels_, [&](auto& label) { return names.contains(label); }));
    const bool are_whole = std::all_of(top.cells.begin() + 1, top.cells.end(), is_whole);
    if (!are_whole && (matches < 2 || matches < row_count_)) return false;
    if (top.cells[0].empty()) return top.cells.size() > 2;
    const bool mostly_match = matches != 0 && matches + 1 >= row_count_;
    return mostly_match && (sheet_.is_word(top.cells[0]) || is_one_cell_short(top));
  }

  static bool is_whole(std::string_view cell) {
    return read_index(canonical_name(cell.substr(cell.starts_with('-') ? 1 : 0))).has_value();
  }

  /// Whether the header shows that the rows have labels, even if those are numbers.
  bool shows_labels(const HeldRow& header, Rows below) const {
    const std::string& corner = header.cells[0];
    if (corner.empty() || is_one_cell_short(header)) return true;
    const bool only_corner_is_word = sheet_.is_word(corner) && !has_words_after_first(header);
    if (only_corner_is_word && labels_.size() < header.cells.size()) return true;

    const std::size_t totals = is_total(head_.back().cells[0]) ? 1 : 0;
    if (below.size() >= header.cells.size() + totals) return false;  // every heading has its row
    const std::set<std::string> names = names_in(header);
    const auto is_known = [&](auto& label) { return names.contains(label) || is_total(label); };
    return is_named(corner, " unnamed0 index x state fromto ") ||
           has_outer_word(corner, " from ") || std::ranges::all_of(labels_, is_known);
  }

  /// One word among numbers is a slip, to be reported where it stands, unless the shape says that
  /// there is a column too many.
  bool starts_with_words(Rows rows) const {
    const auto is_labelled = [&](const HeldRow& row) { return sheet_.is_word(row.cells[0]); };
    std::ptrdiff_t votes = 0;
    for (const HeldRow& row : rows) {
      if (row.cells.size() > 1) votes += is_labelled(row) ? 1 : -1;
    }
    return votes > 0 || (rows.size() + 1 == width_ && std::ranges::any_of(rows, is_labelled));
  }

  /// As in "to\from", or with "from" over the columns and "to" over the labels.
  bool calls_rows_to(std::size_t top) const {
    const auto says_only = [&](std::size_t i, std::string_view word) {
      const std::vector<std::string>& cells = head_[i].cells;
      return std::ssize(cells) - std::ranges::count(cells, "") == 1 && is_named(cells.back(), word);
    };
    const std::string& corner = head_[top].cells[0];
    if (is_named(corner, " to ")) return top > 0 && says_only(top - 1, " from ");
    if (is_named(corner, " from ")) return top + 1 < head_.size() && says_only(top + 1, " to ");
    return is_named(corner, " tofrom ");
  }

  bool has_corner(const HeldRow& header) const {
    const std::string& first = header.cells[0];
    return first.empty() || !(labels_.contains(canonical_name(first)) || is_one_cell_short(header));
  }

  Sheet& sheet_;
  const std::vector<HeldRow>& head_;
  std::vector<std::string>& notes_;
  std::size_t width_ = 0;  // of the widest row with a number
  /// The first cells below the top row, and how many rows have them.
  std::set<std::string> labels_;
  std::size_t row_count_ = 0;
};

}  // namespace probdp::detail
