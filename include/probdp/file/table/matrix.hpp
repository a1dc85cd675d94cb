// A table with a row for each state, and a column for each state that it can go to.
#pragma once

#include "probdp/file/row_sums.hpp"
#include "probdp/file/table/matrix_layout.hpp"
#include "probdp/file/table/matrix_names.hpp"
#include "probdp/file/table/second_table.hpp"
#include "probdp/io/decimal.hpp"

namespace probdp::detail {

class MatrixFile {
 public:
  MatrixFile(Sheet& sheet, MatrixLayout layout, Network& network, const Query& query)
      : sheet_(sheet),
        first_(layout.first),
        labelled_(layout.labelled),
        may_be_by_columns_(layout.may_be_by_columns),
        columns_(std::move(layout.columns)),
        network_(network),
        query_(query) {}

  void read() {
    network_.require_rewards(matrix_has_no_rewards);
    sheet_.for_each(first_, [&](const SheetRow& row) {
      if (is_of_matrix(row)) add_row(row);
    });
    const bool is_bare = columns_.empty() && !labelled_;
    if (is_bare) find_numbered_margins();
    if (query_.normalize && is_bare && !labelled_ && width_ == 3) {
      network_.notes.emplace_back(
          "this is read as a matrix; if it lists transitions, name its columns from, to and count");
    }
    require_one_table();
    drop_totals();
    check_shape();
    transfer(find_names());
    RowSums(network_, query_).check();
  }

 private:
  struct Entry {
    std::uint32_t column;
    Figure weight;
  };

  struct MatrixRow {
    std::string label;
    std::uint64_t line;
    bool follows_break;
    std::size_t first;  // of its entries that are not zero
    std::size_t last = 0;
    std::size_t width = 0;
    Network::Zeros zeros = {};
  };

  /// Not a note, a state with a blank row, or the header again on a new page.
  bool is_of_matrix(const SheetRow& row) {
    has_break_ = has_break_ || row.follows_gap;
    const bool is_lone_word = row.cells.size() == 1 && sheet_.is_word(row.cells[0]);
    if (is_lone_word && (labelled_ ? !columns_.empty() : !rows_.empty())) {
      if (!labelled_ && footer_ == 0) footer_ = row.line;
      has_break_ = true;
      return false;
    }
    const bool has_header = !columns_.empty();
    if (has_header && !rows_.empty() &&
        std::ranges::equal(row.cells, sheet_.head[first_ - 1].cells)) {
      has_break_ = true;
      return false;
    }
    const bool lacks_label = labelled_ && row.cells[0].empty();
    if (!rows_.empty() && (lacks_label ? has_break_ : is_other_header(row)))
      reject_second_table(sheet_.file(), row.line);
    if (footer_ != 0) {
      sheet_.fail(footer_,
                  "this line is not a row of the matrix; remove it, and any second table below it");
    }
    if (lacks_label)
      sheet_.fail(row.line, "this row has no label; name its state in the first column");
    return true;
  }

  /// Words that differ, where a row such as NaN, NaN has one.
  bool is_other_header(const SheetRow& row) const {
    const std::string_view last = row.cells.back();
    if (row.cells.size() < 2 || last == "-" || !sheet_.is_word(last) || sheet_.numbers_in(row) > 0)
      return false;
    const std::set<std::string_view> words(row.cells.begin(), row.cells.end());
    return words.size() == row.cells.size() && (has_break_ || words.size() > 2);
  }

  void add_row(const SheetRow& given) {
    MatrixRow row{std::string(labelled_ ? given.cells[0] : ""), given.line,
                  std::exchange(has_break_, false), entries_.size()};
    const auto cells = std::span(given.cells).subspan(labelled_ ? 1 : 0);
    row.width = cells.size();
    width_ = std::max(width_, row.width);
    column_zeros_.resize(width_);
    for (std::uint32_t column = 0; column < cells.size(); ++column) {
      const std::string_view cell = cells[column];
      if (cell.empty() || cell == "-" || cell == "0") continue;
      if (cell == row.label && sheet_.is_word(cell)) {
        sheet_.fail(row.line,
                    "the label comes again in this row, as if there were two tables side by side; "
                    "keep one");
      }
      const Figure weight =
          network_.weight(sheet_.number(cell, "probability", row.line), sheet_.file(), row.line);
      if (weight.zero()) {
        Network::add_zero(row.zeros, weight);
        Network::add_zero(column_zeros_[column], weight);
      } else {
        entries_.push_back({column, weight});
        network_.tick(bytes());
      }
    }
    row.last = entries_.size();
    rows_.push_back(std::move(row));
    network_.tick(bytes());
  }

  std::size_t bytes() const {
    return entries_.size() * sizeof(Entry) + rows_.size() * 2 * sizeof(MatrixRow);
  }

  double entry(const MatrixRow& row, std::size_t column) const {
    for (std::size_t i = row.first; i < row.last; ++i) {
      if (entries_[i].column >= column)
        return entries_[i].column == column ? network_.figures.rounded(entries_[i].weight) : 0;
    }
    return 0;
  }

  /// Whether so many numbers are whole, and rise.
  static bool counts_up(std::size_t count, std::invocable<std::size_t> auto number) {
    for (std::size_t i = 0; i < count; ++i) {
      if (number(i) != std::floor(number(i)) || (i > 0 && number(i) <= number(i - 1))) return false;
    }
    return count > 1;
  }

  /// With n + 1 rows of n numbers the first is a header, and likewise for the columns.
  void find_numbered_margins() {
    const auto in_top_row = [&](std::size_t i) { return entry(rows_[0], i); };
    const auto in_first_column = [&](std::size_t i) { return entry(rows_[i], 0); };
    if (rows_.size() == width_ + 1 && counts_up(width_, in_top_row)) {
      for (std::size_t i = 0; i < width_; ++i) columns_.push_back(shortest_decimal(in_top_row(i)));
      rows_.pop_front();
    } else if (rows_.size() + 1 == width_ && counts_up(rows_.size(), in_first_column)) {
      for (MatrixRow& row : rows_) take_label(row);
      column_zeros_.erase(column_zeros_.begin());
      --width_;
      labelled_ = true;
    }
  }

  void take_label(MatrixRow& row) {
    row.label = shortest_decimal(entry(row, 0));
    if (row.first < row.last && entries_[row.first].column == 0) ++row.first;
    for (std::size_t i = row.first; i < row.last; ++i) --entries_[i].column;
    row.width -= std::min<std::size_t>(row.width, 1);
  }

  /// A second begins with a label that came before, or after a break below a whole square. One row
  /// there may be the totals.
  void require_one_table() const {
    std::set<std::string_view> labels;
    const bool has_all_names = labelled_ && !columns_.empty();
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const MatrixRow& row = rows_[i];
      const bool is_repeat = labelled_ && !labels.insert(row.label).second;
      const bool starts_again =
          is_repeat && (row.follows_break || (i > 1 && row.label == rows_[0].label));
      const bool is_beyond_square =
          !has_all_names && row.follows_break && i >= width_ && i + 1 < rows_.size();
      if (starts_again || is_beyond_square) reject_second_table(sheet_.file(), row.line);
    }
  }

  /// A last column or row that is named like a total, and is one.
  void drop_totals() {
    if (!columns_.empty() && is_total(columns_.back()) && last_column_is_total()) {
      columns_.pop_back();
      for (MatrixRow& row : rows_) {
        if (row.first < row.last && entries_[row.last - 1].column == columns_.size()) --row.last;
        if (row.width == columns_.size() + 1) --row.width;
      }
      if (!labelled_ && rows_.size() == columns_.size() + 1) rows_.pop_back();
    }
    if (!rows_.empty() && is_total(rows_.back().label) &&
        std::ranges::count(columns_, rows_.back().label) == 0) {
      rows_.pop_back();
    }
  }

  /// A total is half the sum of its row, but for rounding.
  bool last_column_is_total() const {
    constexpr double rounding = 0.01;
    std::ptrdiff_t votes = 0;
    for (const MatrixRow& row : rows_) {
      double sum = 0;
      for (std::size_t i = row.first; i < row.last; ++i)
        sum += network_.figures.rounded(entries_[i].weight);
      if (sum > 0)
        votes += std::abs(entry(row, columns_.size() - 1) / sum - 0.5) < rounding ? 1 : -1;
    }
    return votes > 0 || heading_key(columns_.back()) == "total";
  }

  void check_shape() const {
    const std::size_t size = columns_.empty() ? rows_.size() : columns_.size();
    const std::size_t written = sheet_.usual_width() - (labelled_ ? 1 : 0);
    const bool may_lack_rows = labelled_ && !columns_.empty();
    const bool has_right_rows = !rows_.empty() && (may_lack_rows || rows_.size() == size);
    // The last columns may be blank in every row.
    const bool has_right_columns =
        !columns_.empty() || (width_ <= size && std::max(width_, written) >= size);
    if (!has_right_rows || !has_right_columns) {
      const bool may_be_several = width_ > 1 && rows_.size() > width_ && rows_.size() % width_ == 0;
      sheet_.fail(
          0, "the matrix has " + count_of(rows_.size(), "row") + " and " +
                 count_of(columns_.empty() ? width_ : size, "column") +
                 (may_be_several ? ", as two tables or more would. Keep one" : ". Make it square") +
                 ", or label both its rows and its columns; for a list of transitions, name "
                 "the columns from, to and probability; for observed runs, give --sequences");
    }
    for (const MatrixRow& row : rows_) {
      if (row.width <= size) continue;
      sheet_.fail(row.line,
                  "this row has " + std::to_string(row.width) + " entries for " +
                      std::to_string(size) +
                      " columns; put quotes around a name or a number that holds the separator");
    }
  }

  MatrixNames find_names() const {
    std::vector<std::string> labels;
    for (std::size_t i = 0; i < rows_.size() && labelled_; ++i) labels.push_back(rows_[i].label);
    return {std::move(labels), columns_, rows_.size(), network_, sheet_.file(), rows_[0].line};
  }

  std::vector<Node> states_of(const std::vector<std::string>& names) {
    std::vector<Node> states;
    states.reserve(names.size());
    for (const std::string& name : names) states.push_back(network_.named(name));
    return states;
  }

  /// Frees the entries as it goes.
  void transfer(const MatrixNames& names) {
    const bool by_columns = query_.by_columns || names.is_by_columns;
    if (may_be_by_columns_ && !by_columns) {
      network_.notes.emplace_back(
          "each row is read as the steps from one state, though the corner calls the rows \"to\"; "
          "if "
          "the corner is right, give --by-columns");
    }
    network_.named(by_columns ? names.columns[0] : names.rows[0]);  // the start
    const std::vector<Node> row_states = states_of(names.rows);
    const std::vector<Node> column_states = states_of(names.columns);
    for (const auto& [written, name] : names.shortened) {
      if (const Node state = network_.find(name); state != no_node)
        network_.labels[written] = {state};
    }
    std::size_t dropped = 0;
    for (std::size_t r = 0; r < rows_.size(); ++r) {
      const MatrixRow& row = rows_[r];
      for (; dropped < row.last; ++dropped, entries_.pop_front()) {
        if (dropped < row.first) continue;
        Node from = row_states[r];
        Node to = column_states[entries_.front().column];
        if (by_columns) std::swap(from, to);
        network_.add_link(network_.only_choice(from), to, entries_.front().weight, row.line);
      }
      if (!by_columns) network_.zeros[network_.only_choice(row_states[r])] = row.zeros;
    }
    column_zeros_.resize(column_states.size());
    for (std::size_t c = 0; c < column_states.size() && by_columns; ++c)
      network_.zeros[network_.only_choice(column_states[c])] = column_zeros_[c];
  }

  Sheet& sheet_;
  std::size_t first_;
  bool labelled_;
  bool may_be_by_columns_;
  std::vector<std::string> columns_;
  Network& network_;
  const Query& query_;
  std::deque<MatrixRow> rows_;
  std::deque<Entry> entries_;
  std::vector<Network::Zeros> column_zeros_;
  std::size_t width_ = 0;
  bool has_break_ = false;  // since the last row: a blank one, a title or the header
  std::uint64_t footer_ = 0;
};

}  // namespace probdp::detail
