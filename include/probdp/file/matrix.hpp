// A table with a row for each state, and a column for each state that it can go to.
#pragma once

#include "probdp/file/matrix_layout.hpp"
#include "probdp/io/decimal.hpp"

namespace probdp::detail {

class MatrixFile {
 public:
  MatrixFile(TableRows& rows, Network& network, const Query& query)
      : table_(rows), network_(network), query_(query), layout_(rows, network.notes) {}

  void read() {
    if (asks_for_rewards(query_.ask)) {
      table_.fail(0, "a matrix has no rewards; list the transitions with a column named reward");
    }
    table_.for_each(layout_.first, [&](auto cells, std::uint64_t line) { add_row(cells, line); });
    if (columns_.empty() && !layout_.labelled) find_numbered_margins();
    if (query_.normalize && layout_.columns.empty() && !layout_.labelled && width_ == 3) {
      network_.notes.emplace_back(
          "this is read as a matrix; if it lists transitions, name its columns from, to and count");
    }
    drop_totals();
    name_states();
    transfer();
  }

 private:
  struct Entry {
    std::uint32_t column;
    Figure weight;
  };

  struct MatrixRow {
    std::string label;
    std::uint64_t line;
    std::size_t first;  // of its entries that are not zero
    std::size_t last;
    std::size_t width;
    Network::Zeros zeros;
  };

  void add_row(std::span<const std::string_view> cells, std::uint64_t line) {
    const bool labelled = layout_.labelled;
    if (cells.size() == 1 && !table_.sheet.is_number(cells[0]) &&
        (labelled ? !columns_.empty() : !rows_.empty())) {
      if (!labelled && footer_ == 0) footer_ = line;
      return;  // a note, or a state with a blank row
    }
    if (footer_ != 0) table_.fail(footer_, "this line is not a row of the matrix; remove it");
    if (labelled && cells[0].empty())
      table_.fail(line, "this row has no label; name its state in the first column");
    MatrixRow row{std::string(labelled ? cells[0] : ""), line, entries_.size(), 0,
                  cells.size() - (labelled ? 1 : 0),     {}};
    if (column_zeros_.size() < row.width) column_zeros_.resize(row.width);
    for (std::uint32_t column = 0; const std::string_view cell : cells.last(row.width)) {
      Figure weight;
      if (!cell.empty() && cell != "-" && cell != "0") {
        weight = network_.weight(table_.sheet.number(cell, "probability", line),
                                 table_.sheet.source(), line);
      }
      weight.zero()
          ? Network::add_zero(query_.by_columns ? column_zeros_[column] : row.zeros, weight)
          : entries_.push_back({column, weight});
      network_.tick(entries_.size() * sizeof(Entry) + rows_.size() * 2 * sizeof(MatrixRow));
      ++column;
    }
    row.last = entries_.size();
    width_ = std::max(width_, row.width);
    rows_.push_back(std::move(row));
  }

  double entry(const MatrixRow& row, std::size_t column) const {
    for (std::size_t i = row.first; i < row.last; ++i) {
      if (entries_[i].column >= column)
        return entries_[i].column == column ? network_.figures.rounded(entries_[i].weight) : 0;
    }
    return 0;
  }

  /// With n + 1 rows of n numbers the first is a header, and likewise for the columns.
  void find_numbered_margins() {
    const auto counts_up = [](std::size_t count, auto number) {
      std::size_t i = 1;
      while (i < count && number(i) > number(i - 1) && number(i) == std::floor(number(i))) ++i;
      return count > 1 && i == count && number(0) == std::floor(number(0));
    };
    const auto name = [](double x) { return decimal(x, 17); };
    if (rows_.size() == width_ + 1 &&
        counts_up(width_, [&](std::size_t i) { return entry(rows_[0], i); })) {
      for (std::size_t i = 0; i < width_; ++i) columns_.push_back(name(entry(rows_[0], i)));
      rows_.pop_front();
    } else if (rows_.size() + 1 == width_ &&
               counts_up(rows_.size(), [&](std::size_t i) { return entry(rows_[i], 0); })) {
      for (MatrixRow& row : rows_) {
        row.label = name(entry(row, 0));
        if (row.first < row.last && entries_[row.first].column == 0) ++row.first;
        for (std::size_t i = row.first; i < row.last; ++i) --entries_[i].column;
        row.width -= std::min<std::size_t>(row.width, 1);
      }
      --width_;
      layout_.labelled = true;
    }
  }

  /// A last column or row that is named like a total, and is one.
  void drop_totals() {
    const bool had_total = !columns_.empty() && is_total(columns_.back()) && last_column_is_total();
    if (had_total) {
      columns_.pop_back();
      for (MatrixRow& row : rows_) {
        if (row.first < row.last && entries_[row.last - 1].column == columns_.size()) --row.last;
        if (row.width == columns_.size() + 1) --row.width;
      }
    }
    if (had_total && !layout_.labelled && rows_.size() == columns_.size() + 1) rows_.pop_back();
    if (!rows_.empty() && is_total(rows_.back().label) &&
        std::ranges::count(columns_, rows_.back().label) == 0)
      rows_.pop_back();
  }

  bool last_column_is_total() const {
    std::ptrdiff_t votes = 0;
    for (const MatrixRow& row : rows_) {
      double sum = 0;
      for (std::size_t i = row.first; i < row.last; ++i)
        sum += network_.figures.rounded(entries_[i].weight);
      if (sum > 0) votes += std::abs(2 * entry(row, columns_.size() - 1) / sum - 1) < 0.02 ? 1 : -1;
    }
    return votes > 0 || heading_key(columns_.back()) == "total";
  }

  /// What R's read.csv makes of a name in a header.
  static std::string as_r_name(std::string name) {
    const auto letter = [](char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; };
    if (!letter(name[0]) && name[0] != '.' && (name[0] & 0x80) == 0) name.insert(0, "X");
    std::ranges::replace_if(
        name,
        [&](char c) { return !letter(c) && (c < '0' || c > '9') && c != '_' && (c & 0x80) == 0; },
        '.');
    return name;
  }

  /// Whether names end in 0, 1, 2 or 1, 2, 3, after nothing, V or X: a program made them up.
  static bool are_made_up(const std::vector<std::string>& names) {
    const std::string stem = names[0].substr(0, names[0].size() - 1);
    std::size_t number = names[0].back() == '0' ? 0 : 1;
    return (stem.empty() || stem == "V" || stem == "X") &&
           std::ranges::all_of(names, [&](const std::string& name) {
             return name == stem + std::to_string(number++);
           });
  }

  void match_labels(std::vector<std::string>& labels) {
    const std::set<std::string> headings(columns_.begin(), columns_.end());
    std::map<std::string, std::string> unmatched;  // by the heading that they may have become
    for (const std::string& label : labels) {
      if (!headings.contains(label)) unmatched.emplace(lower_case(as_r_name(label)), label);
    }
    const std::size_t before = unmatched.size();
    const std::set<std::string> own(labels.begin(), labels.end());
    const std::string* rowless = nullptr;
    for (std::string& column : columns_) {
      if (own.contains(column)) continue;
      auto match = unmatched.extract(lower_case(as_r_name(column)));
      match ? void(column = match.mapped()) : void(rowless = &column);
    }
    if (unmatched.empty() || rowless == nullptr) return;
    const bool overlap = unmatched.size() < labels.size() || before < labels.size();
    const bool index = labels.size() > 1 && labels[0] == "0" && are_made_up(labels);
    if (overlap && index &&
        (labels.size() == columns_.size() ||
         rank_in(" state from ", columns_[0]) != std::string_view::npos)) {
      table_.fail(rows_[0].line,
                  "the first column may name states or only count the rows; remove it, or name the "
                  "rows as the columns are named");
    }
    if (overlap) {
      network_.notes.push_back(in_quotes(unmatched.begin()->second) +
                               " has a row and no column, and " + in_quotes(*rowless) +
                               " has a column and no row, so it is absorbing");
    } else if (labels.size() == columns_.size() && are_made_up(labels)) {
      labels = columns_;
    } else if (labels.size() == columns_.size() && are_made_up(columns_)) {
      columns_ = labels;
    } else if (labels.size() > 1) {
      table_.fail(rows_[0].line, "no row is labelled like any column (" + listed(labels, 3) +
                                     " against " + listed(columns_, 3) +
                                     "); give a state the same name in both, or for a list of "
                                     "transitions name the columns from, to and probability");
    }
  }

  void check_shape() const {
    const std::size_t size = columns_.empty() ? rows_.size() : columns_.size();
    const bool square =
        layout_.labelled && !columns_.empty() ? !rows_.empty() : rows_.size() == size;
    const std::size_t written = table_.sheet.usual_width() - (layout_.labelled ? 1 : 0);
    if (!square || (columns_.empty() && (width_ > size || std::max(width_, written) < size))) {
      table_.fail(0, "the matrix has " + std::to_string(rows_.size()) + " rows and " +
                         std::to_string(columns_.empty() ? width_ : size) +
                         " columns. Make it square, or label both its rows and its columns; for a "
                         "list of transitions, name the columns from, to and probability");
    }
    for (const MatrixRow& row : rows_) {
      if (row.width <= size) continue;
      table_.fail(row.line,
                  "this row has " + std::to_string(row.width) + " entries for " +
                      std::to_string(size) +
                      " columns; put quotes around a name or a number that holds the separator");
    }
  }

  void require_distinct(std::vector<std::string>& names, const char* kind) const {
    std::set<std::string> seen;
    for (std::string& name : names) {
      if (name.empty()) table_.fail(0, "a column has no heading; name its state");
      name = canonical_name(name);
      if (!seen.insert(name).second) {
        table_.fail(0, std::string("two ") + kind + " are named " + in_quotes(name) +
                           "; merge or rename them");
      }
    }
  }

  void name_states() {
    check_shape();
    require_distinct(columns_, "columns");
    std::vector<std::string> labels;
    labels.reserve(rows_.size());
    for (const MatrixRow& row : rows_)
      labels.push_back(layout_.labelled ? row.label : std::to_string(labels.size()));
    require_distinct(labels, "rows");
    if (columns_.empty()) columns_ = labels;
    layout_.labelled ? match_labels(labels) : void(labels = columns_);
    network_.named(query_.by_columns ? columns_[0] : labels[0]);
    for (const std::string& label : labels) row_states_.push_back(network_.named(label));
    for (const std::string& column : columns_) column_states_.push_back(network_.named(column));
  }

  void transfer() {
    std::size_t dropped = 0;
    for (std::size_t r = 0; const MatrixRow& row : rows_) {
      const Node state = row_states_[r++];
      for (; dropped < row.last; ++dropped, entries_.pop_front()) {
        if (dropped < row.first) continue;
        const Node other = column_states_[entries_.front().column];
        network_.add_link(network_.only_choice(query_.by_columns ? other : state),
                          query_.by_columns ? state : other, entries_.front().weight, row.line);
      }
      if (!query_.by_columns) network_.zeros[network_.only_choice(state)] = row.zeros;
    }
    for (std::size_t c = 0;
         query_.by_columns && c < std::min(column_states_.size(), column_zeros_.size()); ++c) {
      network_.zeros[network_.only_choice(column_states_[c])] = column_zeros_[c];
    }
  }

  TableRows& table_;
  Network& network_;
  const Query& query_;
  MatrixLayout layout_;
  std::vector<std::string> columns_ = layout_.columns;
  std::deque<MatrixRow> rows_;
  std::deque<Entry> entries_;
  std::vector<Network::Zeros> column_zeros_;
  std::size_t width_ = 0;
  std::uint64_t footer_ = 0;
  std::vector<Node> row_states_;
  std::vector<Node> column_states_;
};

}  // namespace probdp::detail
