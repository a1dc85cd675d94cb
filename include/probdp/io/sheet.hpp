// The rows and cells of a table, with the first rows held back so that a reader can find its
// layout.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "probdp/io/cell_numbers.hpp"
#include "probdp/io/line_reader.hpp"

namespace probdp::detail {

template <class Text>
struct CellRow {
  /// Trimmed. In a Sheet, the blank ones at the end are gone.
  std::vector<Text> cells;
  /// How many there were before that.
  std::size_t written = 0;
  std::uint64_t line = 0;
  /// A blank row stands above it, or the end of a list.
  bool follows_gap = false;

  /// Blank beyond the end of the row.
  std::string_view cell(std::size_t i) const {
    return i < cells.size() ? std::string_view(cells[i]) : std::string_view();
  }
};

/// Its cells last until the next is read.
using SheetRow = CellRow<std::string_view>;
using HeldRow = CellRow<std::string>;

/// One way to write the rows of a table.
class RowSource {
 public:
  RowSource() = default;
  RowSource(const RowSource&) = delete;
  RowSource& operator=(const RowSource&) = delete;
  virtual ~RowSource() = default;

  /// Sets the cells and the line. A blank row may have no cells. False at the end.
  virtual bool next(SheetRow& row) = 0;
  /// Whether 1.000 may be a thousand.
  virtual bool may_have_decimal_commas() const { return false; }
  /// Words on the first line that may have been meant another way; empty if there was none so far.
  virtual std::string doubt() const { return ""; }
};

class Sheet {
 public:
  /// Both must outlive it.
  Sheet(const LineReader& file, RowSource& source) : file_(file), source_(source) {
    constexpr std::size_t enough_cells = 1U << 17U;
    constexpr std::size_t fewest_rows = 5;
    std::size_t cells = 0;
    while (head.size() < surveyed_rows && (cells < enough_cells || head.size() < fewest_rows) &&
           read_row()) {
      head.push_back(
          {{row_.cells.begin(), row_.cells.end()}, row_.written, row_.line, row_.follows_gap});
      cells += row_.cells.size();
    }
    if (source.may_have_decimal_commas()) numbers_.expect_commas();
    find_usual_width();
  }

  /// The first rows that are not blank.
  std::vector<HeldRow> head;

  const LineReader& file() const { return file_; }
  [[noreturn]] void fail(std::uint64_t line, const std::string& what) const {
    file_.fail_at(line, what);
  }

  /// The commonest `written` among the rows of the head that hold a number.
  std::size_t usual_width() const { return usual_width_; }

  bool is_number(std::string_view cell) { return numbers_.read(cell).has_value(); }
  bool is_word(std::string_view cell) { return !cell.empty() && !is_number(cell); }

  template <class Text>
  std::ptrdiff_t numbers_in(const CellRow<Text>& row) {
    return std::ranges::count_if(row.cells, [&](const Text& cell) { return is_number(cell); });
  }

  /// Valid until the next call. `what` names the number in an error.
  Numeral number(std::string_view cell, std::string_view what, std::uint64_t line) {
    const std::optional<Numeral> numeral = numbers_.read(cell);
    if (numeral && !numbers_.doubt()) return *numeral;
    fail(line,
         "the " + std::string(what) + " " + in_quotes(cell) + " " +
             (numeral ? "may have a decimal mark or a mark for thousands; save the file without "
                        "marks for thousands, or with a point as the decimal mark"
                      : NumeralScanner(cell).fault()));
  }

  /// These change every row, whether or not it has been read.
  void drop_column(std::size_t column) { add_move({column, false}); }
  void bring_column_first(std::size_t column) { add_move({column, true}); }

  /// `visit(row)` for every row from `head[first]` to the end of the file.
  void for_each(std::size_t first, std::invocable<const SheetRow&> auto visit) {
    for (const HeldRow& row : std::span(head).subspan(first))
      visit({{row.cells.begin(), row.cells.end()}, row.written, row.line, row.follows_gap});
    while (read_row()) {
      for (const Move move : moves_) apply(move, row_.cells);
      if (!row_.cells.empty()) visit(row_);
    }
  }

 private:
  struct Move {
    std::size_t column;
    bool to_front;  // or else away
  };

  static void drop_last_blanks(auto& cells) {
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
  }

  bool read_row() {
    for (row_.follows_gap = false; source_.next(row_); row_.follows_gap = true) {
      row_.written = row_.cells.size();
      drop_last_blanks(row_.cells);
      if (!row_.cells.empty()) return true;
    }
    return false;
  }

  /// This also shows `numbers_` the file's decimal mark.
  void find_usual_width() {
    std::map<std::size_t, std::size_t> counts;
    for (const HeldRow& row : head) {
      if (numbers_in(row) > 0) ++counts[row.written];
    }
    for (std::size_t most = 0; const auto& [width, count] : counts) {
      if (count >= most) std::tie(usual_width_, most) = std::pair(width, count);
    }
  }

  void add_move(Move move) {
    moves_.push_back(move);
    for (HeldRow& row : head) apply(move, row.cells);
    std::erase_if(head, [](const HeldRow& row) { return row.cells.empty(); });
  }

  static void apply(Move move, auto& cells) {
    cells.resize(std::max(cells.size(), move.column + 1));
    const auto column = cells.begin() + static_cast<std::ptrdiff_t>(move.column);
    if (move.to_front) {
      std::rotate(cells.begin(), column, column + 1);
    } else {
      cells.erase(column);
    }
    drop_last_blanks(cells);
  }

  const LineReader& file_;
  RowSource& source_;
  SheetRow row_;
  CellNumbers numbers_;
  std::vector<Move> moves_;
  std::size_t usual_width_ = 0;
};

}  // namespace probdp::detail
