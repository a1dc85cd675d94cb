// Chooses between the two ways in which plain text holds a table.
#pragma once

#include "probdp/io/nested_list.hpp"
#include "probdp/io/separated_rows.hpp"

namespace probdp::detail {

/// `max_bytes` is for lines that must be held.
inline std::unique_ptr<RowSource> rows_in_text(LineReader& file, std::uint64_t max_bytes) {
  if (NestedList::begins(file.upcoming()))
    return std::make_unique<NestedList>(file, NestedList::LoneList::matlab_matrix);
  return std::make_unique<SeparatedRows>(file, max_bytes);
}

}  // namespace probdp::detail
