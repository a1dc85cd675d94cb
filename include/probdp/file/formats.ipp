#pragma once

#include "probdp/file/explicit/drn.hpp"
#include "probdp/file/explicit/explicit_files.hpp"
#include "probdp/file/format.hpp"
#include "probdp/file/formats.hpp"
#include "probdp/file/naming.hpp"
#include "probdp/file/table/edge_list.hpp"
#include "probdp/file/table/json_rows.hpp"
#include "probdp/file/table/matrix.hpp"
#include "probdp/file/table/run_lines.hpp"
#include "probdp/file/table/sequences.hpp"
#include "probdp/io/rows_in_text.hpp"
#include "probdp/number/build.hpp"

namespace probdp::detail {

/// Runs `read`. What `source` then doubts becomes a note, or part of the error that it may explain.
void heeding_doubt(const auto& source, Network& network, std::invocable auto read) {
  try {
    read();
  } catch (const LimitError&) {
    throw;
  } catch (const Error& error) {
    if (source.doubt().empty()) throw;
    throw Error(error.what() + (". Note that " + source.doubt()));
  }
  if (!source.doubt().empty()) network.notes.push_back(source.doubt());
}

inline std::unique_ptr<RowSource> rows_of(LineReader& file, Format format, Network& network,
                                          const Query& query) {
  if (format == Format::json) return rows_in_json(file, network, query);
  if (!query.sequences) return rows_in_text(file, byte_limit(query.max_bytes));
  if (!NestedList::begins(file.upcoming())) return std::make_unique<RunLines>(file);
  return std::make_unique<NestedList>(file, NestedList::LoneList::row);
}

/// A table is a list of transitions if it can be, and else a matrix.
inline void read_table(Sheet& sheet, Network& network, const Query& query) {
  if (query.sequences) return Sequences(sheet, network, query).read();
  if (std::optional<EdgeLayout> layout = EdgeLayoutFinder(sheet, network, query).find())
    return EdgeList(sheet, std::move(*layout), network, query).read();
  MatrixFile(sheet, MatrixLayoutFinder(sheet, network.notes).find(), network, query).read();
}

/// The formats whose states are names.
inline void read_named(LineReader& file, Format format, Network& network, const Query& query) {
  const std::unique_ptr<RowSource> rows = rows_of(file, format, network, query);
  heeding_doubt(*rows, network, [&] {
    Sheet sheet(file, *rows);
    read_table(sheet, network, query);
  });
}

/// The formats whose states are numbers.
inline void read_explicit(LineReader& file, Format format, const FilesBeside& beside,
                          Network& network, const Query& query) {
  if (query.sequences)
    file.fail_at(0, "this file holds chances, not observed runs; leave out --sequences");
  if (format == Format::matrix_market) MatrixMarketFile(file, network, query).read();
  if (format == Format::tra) ExplicitFiles(file, beside, network, query).read();
  if (format == Format::drn) DrnFile(file, network, query).read();
  RowSums(network, query).check();
}

PROBDP_COMPILED_ONCE std::shared_ptr<const Network> read_network(LineReader& file,
                                                                 const FilesBeside& beside,
                                                                 const Query& query,
                                                                 Reading reading) {
  const Format format = format_of(file, query);
  auto network = std::make_shared<Network>(file.name(), query, reading.keeps_rewards);
  network->is_table = format != Format::tra && format != Format::drn && !query.sequences;
  if (query.by_columns && !network->is_table)
    file.fail_at(0, "--by-columns is for a matrix; leave it out");
  heeding_doubt(file, *network, [&] {
    if (format == Format::table || format == Format::json) {
      read_named(file, format, *network, query);
    } else {
      read_explicit(file, format, beside, *network, query);
    }
    place_question(*network, query);
  });
  network->lines = {};
  network->zeros = {};
  return network;
}

PROBDP_COMPILED_ONCE std::shared_ptr<const Network> read_network(const std::string& path,
                                                                 const Query& query,
                                                                 Reading reading) {
  LineReader file(path, query.encoding, reading.respell);
  return read_network(file, files_beside(path, query.encoding, reading.respell), query, reading);
}

}  // namespace probdp::detail
