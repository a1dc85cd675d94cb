// Matches the labels of a matrix's rows with the headings of its columns.
#pragma once

#include <set>

#include "probdp/file/network.hpp"
#include "probdp/io/headings.hpp"

namespace probdp::detail {

class MatrixNames {
 public:
  using Names = std::vector<std::string>;

  /// Either may be empty, and then takes the other's names, or else the numbers below `size`.
  /// `line` is that of the first row.
  MatrixNames(Names labels, Names headings, std::size_t size, Network& network,
              const LineReader& file, std::uint64_t line)
      : rows(std::move(labels)),
        columns(std::move(headings)),
        network_(network),
        file_(file),
        line_(line) {
    take_directions();
    make_canonical(columns, "columns");
    make_canonical(rows, "rows");
    if (!rows.empty() && !columns.empty()) match();
    if (rows.empty()) rows = columns;
    for (std::size_t i = rows.size(); i < size; ++i) rows.push_back(std::to_string(i));
    if (columns.empty()) columns = rows;
  }

  Names rows;
  Names columns;
  /// The names say that each column is where a step comes from.
  bool is_by_columns = false;
  /// Each name that lost its "from" or "to", as it was written and as it is now.
  std::vector<std::pair<std::string, std::string>> shortened;

 private:
  static constexpr std::string_view from_words = " from current ";
  static constexpr std::string_view to_words = " to next ";

  /// If all have it.
  bool drop_word(Names& names, std::string_view word) {
    const auto lacks = [&](const std::string& name) { return without_word(name, word).empty(); };
    if (names.empty() || std::ranges::any_of(names, lacks)) return false;
    for (std::string& name : names) {
      const std::string bare(without_word(name, word));
      shortened.emplace_back(std::exchange(name, bare), bare);
    }
    return true;
  }

  /// "To do" is a state's own name if it also labels a row.
  void take_directions() {
    const std::set<std::string_view> labels(rows.begin(), rows.end());
    if (std::ranges::any_of(columns, [&](auto& name) { return labels.contains(name); })) return;
    const bool columns_are_from = !drop_word(columns, to_words) && drop_word(columns, from_words);
    const bool rows_are_to = !drop_word(rows, from_words) && drop_word(rows, to_words);
    is_by_columns = columns_are_from || rows_are_to;
  }

  /// R prints [1,] for a row that has no name, and [,1] for such a column.
  static std::string_view without_r_brackets(std::string_view name) {
    const bool is_row = name.starts_with('[') && name.ends_with(",]");
    const bool is_column = name.starts_with("[,") && name.ends_with(']');
    if (is_row == is_column) return name;
    const std::string_view number = name.substr(is_row ? 1 : 2, name.size() - 3);
    return read_index(number) ? number : name;
  }

  void make_canonical(Names& names, const char* kind) const {
    std::set<std::string> seen;
    for (std::string& name : names) {
      if (name.empty()) {
        file_.fail_at(0,
                      "a column has no heading; name its state, or if it parts two tables keep "
                      "one in each file");
      }
      name = canonical_name(without_r_brackets(name));
      if (seen.insert(name).second) continue;
      file_.fail_at(0, std::string("two ") + kind + " are named " + in_quotes(name) +
                           "; merge or rename them, or if there are two tables keep one in each "
                           "file");
    }
  }

  /// What R's read.csv makes of a name in a header, in lower case.
  static std::string as_r_name(std::string name) {
    const auto is_letter = [](char c) { return is_ascii_letter(c) || !is_ascii({&c, 1}); };
    if (!is_letter(name[0]) && name[0] != '.') name.insert(0, "X");
    std::ranges::replace_if(
        name, [&](char c) { return !is_letter(c) && !is_digit(c) && c != '_'; }, '.');
    return lower_case(name);
  }

  /// Whether names end in 0, 1, 2 or 1, 2, 3, after nothing, V or X: a program made them up.
  static bool are_made_up(const Names& names) {
    const std::string stem = names[0].substr(0, names[0].size() - 1);
    std::size_t number = names[0].back() == '0' ? 0 : 1;
    return (stem.empty() || stem == "V" || stem == "X") &&
           std::ranges::all_of(names, [&](const std::string& name) {
             return name == stem + std::to_string(number++);
           });
  }

  static Names missing_from(const Names& others, const Names& names) {
    const std::set<std::string_view> known(others.begin(), others.end());
    Names missing;
    std::ranges::copy_if(names, std::back_inserter(missing),
                         [&](const std::string& name) { return !known.contains(name); });
    return missing;
  }

  /// A heading that differs from a label only as R would change it, or in case, takes the label.
  void restore_headings() {
    std::map<std::string, std::string> lone_labels;
    for (const std::string& label : missing_from(columns, rows))
      lone_labels.emplace(as_r_name(label), label);
    const std::set<std::string_view> labels(rows.begin(), rows.end());
    for (std::string& heading : columns) {
      if (labels.contains(heading)) continue;
      if (const auto match = lone_labels.extract(as_r_name(heading))) heading = match.mapped();
    }
  }

  void match() {
    restore_headings();
    const Names lone_rows = missing_from(columns, rows);
    const Names lone_columns = missing_from(rows, columns);
    if (lone_rows.empty() || lone_columns.empty()) return;
    const bool is_square = rows.size() == columns.size();
    if (lone_rows.size() < rows.size()) {
      require_names_in_rows(is_square);
      network_.notes.push_back(in_quotes(lone_rows[0]) + " has a row and no column, and " +
                               in_quotes(lone_columns.back()) +
                               " has a column and no row, so it is absorbing");
    } else if (is_square && are_made_up(rows)) {
      rows = columns;
    } else if (is_square && are_made_up(columns)) {
      columns = rows;
    } else if (rows.size() > 1) {
      file_.fail_at(line_, "no row is labelled like any column (" + listed(rows, 3) + " against " +
                               listed(columns, 3) +
                               "); give a state the same name in both, or for a list of "
                               "transitions name the columns from, to and probability");
    }
  }

  /// Where only some labels match, 0, 1, 2 may be the index that pandas adds.
  void require_names_in_rows(bool is_square) const {
    const bool may_be_index = rows[0] == "0" && are_made_up(rows);
    if (!may_be_index || !(is_square || is_named(columns[0], " state from "))) return;
    file_.fail_at(line_,
                  "the first column may name states or only count the rows; remove it, or name the "
                  "rows as the columns are named");
  }

  Network& network_;
  const LineReader& file_;
  std::uint64_t line_;
};

}  // namespace probdp::detail
