// Reads a grid of points, as people type or save one.
#pragma once

#include <probdp/io/rows_in_text.hpp>
#include <probdp/number/ratio.hpp>

namespace probdp::catalog {

class GridFile {
 public:
  using Grid = std::vector<std::vector<int>>;

  explicit GridFile(detail::LineReader& file)
      : is_bracketed_(detail::NestedList::begins(file.upcoming())),
        source_(detail::rows_in_text(file, most_held_bytes)),
        sheet_(file, *source_) {}

  /// Titles, a header of words, a corner with labels, and a first line with the size are skipped.
  Grid read() {
    sheet_.for_each(0, [&](const Row& row) {
      if (!rows_.empty() || !skip_heading(row)) add_row(row);
    });
    if (rows_.empty())
      sheet_.fail(0, "there is no grid; write a row of whole numbers on each line");
    drop_size_line();
    for (std::size_t r = 0; r < rows_.size(); ++r) {
      if (rows_[r].size() == rows_[0].size()) continue;
      sheet_.fail(lines_[r], "this row has " + std::to_string(rows_[r].size()) +
                                 " numbers, and the first has " + std::to_string(rows_[0].size()) +
                                 "; give every square a number");
    }
    return std::move(rows_);
  }

 private:
  using Row = detail::SheetRow;

  static constexpr std::size_t most_squares = 25'000'000;
  static constexpr std::uint64_t most_held_bytes = 1U << 30U;

  bool skip_heading(const Row& row) {
    const bool has_numbers = sheet_.numbers_in(row) > 0;
    const bool full = row.cells.size() == sheet_.usual_width() && sheet_.usual_width() > 1;
    if (full && row.cell(0).empty() && (!has_numbers || counts_up(row))) return labelled_ = true;
    // A title may hold a number, but a row with a mistyped square must not pass for one.
    return !has_numbers || (!sheet_.is_number(row.cell(0)) && !full && !labelled_);
  }

  /// Whether the cells after the corner are 0, 1, 2 or 1, 2, 3 and so on.
  static bool counts_up(const Row& row) {
    const std::size_t first = row.cell(1) == "0" ? 0 : 1;
    for (std::size_t i = 1; i < row.cells.size(); ++i) {
      if (row.cell(i) != std::to_string(first + i - 1)) return false;
    }
    return true;
  }

  int points(std::string_view cell, std::uint64_t line) {
    if (cell.empty()) sheet_.fail(line, "a square is blank; write 0 for no points");
    const Rational x = detail::to_rational(sheet_.number(cell, "square", line));
    if (denominator(x) != 1 || x < 0 || x > 2'000'000'000) {
      sheet_.fail(line, "the square " + detail::in_quotes(cell) +
                            " must be a whole number from 0 to 2000000000");
    }
    return numerator(x).convert_to<int>();
  }

  void add_row(const Row& given) {
    std::vector<int>& row = rows_.emplace_back();
    lines_.push_back(given.line);
    for (const std::string_view cell : std::span(given.cells).subspan(labelled_ ? 1 : 0))
      row.push_back(points(cell, given.line));
    squares_ += row.size();
    if (squares_ > most_squares)
      sheet_.fail(given.line, "the grid has more than the limit of 25 million squares");
  }

  /// Judges give "rows columns", or one side of a square, before the grid.
  void drop_size_line() {
    if (is_bracketed_ || rows_.size() < 2 || rows_[0].empty() || rows_[0].size() > 2 ||
        std::cmp_not_equal(rows_[0].front(), rows_.size() - 1) ||
        std::cmp_not_equal(rows_[0].back(), rows_[1].size())) {
      return;
    }
    if (rows_[0].size() == rows_[1].size()) {
      sheet_.fail(
          lines_[0],
          "this line may be the size of the grid or its first row; remove it if it is the size, or "
          "else put the grid in brackets, as in [[1, 2], [3, 4]]");
    }
    rows_.erase(rows_.begin());
    lines_.erase(lines_.begin());
  }

  bool is_bracketed_;
  std::unique_ptr<detail::RowSource> source_;
  detail::Sheet sheet_;
  Grid rows_;
  std::vector<std::uint64_t> lines_;
  std::size_t squares_ = 0;
  bool labelled_ = false;
};

}  // namespace probdp::catalog
