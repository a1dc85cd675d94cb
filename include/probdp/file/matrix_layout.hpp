// Finds where a matrix begins, and whether it has a header and labels on its rows.
#pragma once

#include <set>

#include "probdp/file/network.hpp"
#include "probdp/file/table_rows.hpp"

namespace probdp::detail {

class MatrixLayout {
 public:
  MatrixLayout(TableRows& rows, std::vector<std::string>& notes) : rows_(rows), head_(rows.head) {
    tidy_columns(notes);
    for (const TableRows::Held& row : head_) {
      if (numbers_in(row) > 0) width_ = std::max(width_, row.cells.size());
    }
    if (width_ == 0) {
      rows.fail(
          0,
          "there are no probabilities; give a matrix, or columns named from, to and probability");
    }
    skip_titles();
    if (is_header()) take_header();
    labelled = labelled || starts_with_labels();
    if (columns.empty() || !labelled) return;
    // R gives the corner no cell at all.
    const bool corner = !labels_.contains(canonical_name(columns[0])) &&
                        head_[first - 1].written + 1 != rows_.sheet.usual_width();
    if (corner || columns[0].empty()) columns.erase(columns.begin());
  }

  /// The place in the head of the first row of numbers.
  std::size_t first = 0;
  /// Empty if there is no header, or one of numbers that only the count of the rows can reveal.
  std::vector<std::string> columns;
  bool labelled = false;

 private:
  bool is_text(std::string_view cell) const {
    return !cell.empty() && !rows_.sheet.is_number(cell);
  }
  std::span<const TableRows::Held> body() const { return std::span(head_).subspan(first); }

  std::ptrdiff_t numbers_in(const TableRows::Held& row) const {
    return std::ranges::count_if(row.cells,
                                 [&](const auto& cell) { return rows_.sheet.is_number(cell); });
  }

  bool names_columns(const TableRows::Held& row) const {
    return std::any_of(row.cells.begin() + 1, row.cells.end(),
                       [&](const auto& cell) { return is_text(cell); });
  }

  /// One word among numbers is a slip, to be reported where it stands.
  bool starts_with_labels() const {
    std::ptrdiff_t votes = 0;
    for (const TableRows::Held& row : body()) {
      if (row.cells.size() > 1) votes += is_text(row.cells[0]) ? 1 : -1;
    }
    return votes > 0 ||
           (std::ranges::any_of(body(), [&](auto& row) { return is_text(row.cells[0]); }) &&
            body().size() + 1 == width_);
  }

  /// Drops blank columns on the left and columns of remarks, and brings the labels to the front.
  void tidy_columns(std::vector<std::string>& notes) {
    const auto blank_margin = [&] {
      return std::ranges::all_of(
                 head_, [](auto& row) { return row.cells[0].empty() || row.cells.size() == 1; }) &&
             std::ranges::any_of(head_, [&](auto& row) { return names_columns(row); });
    };
    for (int i = 0; i < 10 && blank_margin(); ++i) rows_.move_column(0, false);
    const auto numbers =
        std::ranges::find_if(head_, [&](auto& row) { return numbers_in(row) > 0; });
    if (numbers == head_.begin() || numbers == head_.end()) return;
    const std::vector<std::string> header = (numbers - 1)->cells;
    const std::vector<TableRows::Held> rest(numbers, head_.end());
    const std::set<std::string_view> names(header.begin(), header.end());
    if ((numbers - 1)->written != rows_.sheet.usual_width() || header.size() > 1000) return;
    for (std::size_t column = header.size(); column-- > 1;) {
      const auto count = [&](auto test) {
        return std::ranges::count_if(
            rest, [&](auto& row) { return column < row.cells.size() && test(row.cells[column]); });
      };
      const auto is_state = [&](auto& row) { return row.cells[0] == header[column]; };
      const auto words = count([&](auto& cell) { return is_text(cell) && cell != "-"; });
      if (words == 0 || count([&](auto& cell) { return rows_.sheet.is_number(cell); }) > 0 ||
          std::ranges::any_of(rest, is_state))
        continue;
      if (2 * count([&](auto& cell) { return !cell.empty() && names.contains(cell); }) >
          std::ssize(rest))
        return rows_.move_column(column, true);
      if (rest.size() == 1) continue;
      notes.push_back("column not used: " + printable(header[column]));
      rows_.move_column(column, false);
    }
  }

  /// All before the last row of words that is wide enough for a header and has numbers after it.
  void skip_titles() {
    const auto is_title = [&](const TableRows::Held& row) {
      const auto filled =
          std::ranges::count_if(row.cells, [](auto& cell) { return !cell.empty(); });
      return numbers_in(row) == 0 ||
             (is_text(row.cells[0]) && filled <= 2 && row.cells.size() + 1 < width_);
    };
    std::size_t numbers = 0;
    while (numbers + 1 < head_.size() && is_title(head_[numbers])) ++numbers;
    const auto may_be_header = [&] {
      return head_[first].cells.size() + 1 >= width_ && names_columns(head_[first]);
    };
    for (first = numbers; first-- > 0;) {
      if (may_be_header()) return;
    }
    if (first = numbers; may_be_header()) return;
    // With no header of words, a label and one number are a row and no title.
    for (first = 0; numbers_in(head_[first]) == 0;) ++first;
    if (first + 1 == numbers && head_[numbers].cells[0].empty()) first = numbers;
  }

  static std::set<std::string> names_in(const std::vector<std::string>& cells) {
    std::set<std::string> names;
    for (const std::string& cell : cells) names.insert(canonical_name(cell));
    return names;
  }

  bool is_header() {
    const std::vector<std::string>& cells = head_[first].cells;
    std::size_t rows = 0;
    for (const TableRows::Held& row : body().subspan(1)) {
      if (row.cells.size() == 1 && is_text(row.cells[0])) continue;  // as pandas names its index
      labels_.insert(canonical_name(row.cells[0]));
      ++rows;
    }
    if (names_columns(head_[first]) || numbers_in(head_[first]) == 0) return true;
    const std::set<std::string> names = names_in(cells);
    if (names.size() != cells.size() || cells.size() < 2 || labels_.size() != rows ||
        labels_.contains(""))
      return false;
    const auto matches =
        std::ranges::count_if(labels_, [&](auto& label) { return names.contains(label); });
    const bool whole =
        std::all_of(cells.begin() + 1, cells.end(), [](auto& cell) { return is_whole(cell); });
    if (!whole && (matches < 2 || std::cmp_less(matches, rows))) return false;
    if (cells[0].empty()) return cells.size() > 2;
    if (matches == 0 || matches + 1 < std::ssize(labels_)) return false;
    return is_text(cells[0]) || head_[first].written + 1 == rows_.sheet.usual_width();
  }

  static bool is_whole(std::string_view cell) {
    return read_index(canonical_name(cell.substr(cell.starts_with('-') ? 1 : 0))).has_value();
  }

  void take_header() {
    columns = head_[first++].cells;
    const std::set<std::string> names = names_in(columns);
    const auto named = [&](const std::string& label) {
      return names.contains(label) || is_total(label);
    };
    const bool index =
        rank_in(" unnamed0 index x from state fromto ", columns[0]) != std::string_view::npos;
    labelled = columns[0].empty() || head_[first - 1].written + 1 == rows_.sheet.usual_width() ||
               (is_text(columns[0]) && !names_columns(head_[first - 1]) &&
                labels_.size() < columns.size()) ||
               (body().size() <
                    columns.size() + static_cast<std::size_t>(is_total(head_.back().cells[0])) &&
                (index || std::ranges::all_of(labels_, named)));
  }

  TableRows& rows_;
  const std::vector<TableRows::Held>& head_;
  std::size_t width_ = 0;
  std::set<std::string> labels_;  // the first cells below the first row
};

}  // namespace probdp::detail
