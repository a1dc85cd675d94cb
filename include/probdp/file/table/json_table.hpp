// Rows that are gathered from a JSON tree.
#pragma once

#include <deque>

#include "probdp/io/json_tree.hpp"
#include "probdp/io/sheet.hpp"

namespace probdp::detail {

/// It has either lists, whose cells go by their place, or records, whose cells go by heading.
class JsonTable final : public RowSource {
 public:
  /// Both are of the tree, or last as long.
  struct Field {
    std::string_view heading;
    std::string_view text;
  };

  JsonTable(const LineReader& file, JsonValue tree) : file_(file), tree_(std::move(tree)) {}

  const JsonValue& tree() const { return tree_; }

  /// A list or an object in a cell is an error only if its column is used.
  static std::string_view cell_of(const JsonValue& value) {
    return value.is_single() ? std::string_view(value.text) : "(a nested value)";
  }

  /// `label` goes before the items, if it is given.
  void add_list(const JsonValue& list, std::optional<std::string_view> label = std::nullopt) {
    Row& row = rows_.emplace_back(Row{list.line});
    if (label) row.cells.emplace_back(0, *label);
    for (const JsonValue& item : list.items)
      row.cells.emplace_back(row.cells.size(), cell_of(item));
  }

  void add_record(std::span<const Field> fields, std::uint64_t line) {
    constexpr std::size_t most_columns = 10'000;
    if (rows_.empty()) rows_.push_back({line});
    Row& row = rows_.emplace_back(Row{line});
    for (const auto& [heading, text] : fields) {
      const auto [column, is_new] = columns_.try_emplace(heading, columns_.size());
      if (is_new) rows_.front().cells.emplace_back(column->second, heading);
      row.cells.emplace_back(column->second, text);
    }
    if (columns_.size() > most_columns)
      file_.fail_at(line, "the records have more than the limit of 10000 keys; nest them by state");
  }

  bool next(SheetRow& row) override {
    if (rows_.empty()) return false;
    const Row& first = rows_.front();
    row.line = first.line;
    row.cells.assign(columns_.empty() ? first.cells.size() : columns_.size(), {});
    for (const auto& [column, text] : first.cells) row.cells[column] = text;
    rows_.pop_front();
    return true;
  }

 private:
  struct Row {
    std::uint64_t line;
    std::vector<std::pair<std::size_t, std::string_view>> cells = {};  // with their columns
  };

  const LineReader& file_;
  JsonValue tree_;
  std::deque<Row> rows_;  // records have their header first
  std::map<std::string_view, std::size_t> columns_;
};

}  // namespace probdp::detail
