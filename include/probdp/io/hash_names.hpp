// A line that begins with # is a comment, unless its first cell stands elsewhere as a name.
#pragma once

#include <set>
#include <span>

#include "probdp/io/cell_numbers.hpp"
#include "probdp/io/cell_splitter.hpp"

namespace probdp::detail {

/// The header of a list of transitions: how many cells it has, and which two name states.
struct StateColumns {
  std::size_t width;
  std::size_t from;
  std::size_t to;

  /// R numbers its rows in a column that has no heading.
  bool hold(std::size_t column, std::size_t row_width) const {
    const std::size_t shift = row_width == width + 1 ? 1 : 0;
    return column == from + shift || column == to + shift;
  }
};

/// The names of states in a table that begin with #.
class HashNames {
 public:
  /// Unset if any column may name states.
  std::optional<StateColumns> columns;

  bool may_name_state(std::size_t column, std::size_t row_width) const {
    return !columns || columns->hold(column, row_width);
  }

  bool contains(std::string_view cell) const { return names_.contains(cell); }

  /// Takes in those that one line shows. The first cell of a line that may be a comment shows none,
  /// unless the line is a header of such names alone.
  void learn(std::string_view line, char delimiter) {
    if (line.find('#', 1) == std::string_view::npos || !splitter_.split(line, delimiter)) return;
    const std::vector<std::string_view>& cells = splitter_.cells;
    const auto is_name = [](std::string_view cell) {
      return cell.starts_with('#') && cell.find_first_not_of('#') != std::string_view::npos;
    };
    const bool is_header = cells.size() > 1 && std::ranges::all_of(cells, is_name);
    const bool may_be_comment = line.starts_with('#') && !is_header;
    if (may_be_comment && !holds_number(cells)) return;
    for (std::size_t i = may_be_comment ? 1 : 0; i < cells.size(); ++i) {
      // Among spaces, a # alone begins a remark.
      const bool is_hash_name = is_name(cells[i]) || (cells[i] == "#" && delimiter != ' ');
      if (is_hash_name && may_name_state(i, cells.size())) names_.emplace(cells[i]);
    }
  }

  /// Leaves no trace on how the file's numbers are read.
  static bool holds_number(std::span<const std::string_view> cells) {
    return std::ranges::any_of(cells,
                               [](auto cell) { return CellNumbers().read(cell).has_value(); });
  }

 private:
  std::set<std::string, std::less<>> names_;
  CellSplitter splitter_;
};

}  // namespace probdp::detail
