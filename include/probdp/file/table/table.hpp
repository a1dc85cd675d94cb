// Reads a table from any source of rows: a list of transitions if it is one, and else a matrix.
#pragma once

#include "probdp/file/table/edge_list.hpp"
#include "probdp/file/table/matrix.hpp"

namespace probdp::detail {

inline void read_table(const LineReader& file, RowSource& rows, Network& network,
                       const Query& query) {
  try {
    Sheet sheet(file, rows);
    if (std::optional<EdgeLayout> layout = EdgeLayoutFinder(sheet, network, query).find()) {
      EdgeList(sheet, std::move(*layout), network, query).read();
    } else {
      MatrixFile(sheet, MatrixLayoutFinder(sheet, network.notes).find(), network, query).read();
    }
  } catch (const LimitError&) {
    throw;
  } catch (const Error& error) {  // a line that begins with # may be what is missing or too much
    if (rows.doubt().empty()) throw;
    throw Error(error.what() + (". Note that " + rows.doubt()));
  }
  if (!rows.doubt().empty()) network.notes.push_back(rows.doubt());
}

}  // namespace probdp::detail
