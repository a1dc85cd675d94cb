// A JSON file as the rows of a table.
#pragma once

#include "probdp/file/network.hpp"
#include "probdp/io/sheet.hpp"

namespace probdp::detail {

/// Reads the whole file. The network gets its notes, and its start if it names one.
std::unique_ptr<RowSource> rows_in_json(LineReader& file, Network& network, const Query& query);

}  // namespace probdp::detail
