// Tells the formats apart, and reads a file in any of them.
#pragma once

#include <filesystem>

#include "probdp/file/drn.hpp"
#include "probdp/file/edge_list.hpp"
#include "probdp/file/matrix.hpp"
#include "probdp/file/prism.hpp"
#include "probdp/file/row_sums.hpp"

namespace probdp::detail {

enum class Format : std::uint8_t { table, prism, drn };

inline std::string ending_of(const std::string& path) {
  return lower_case(std::filesystem::path(path).extension().string());
}

inline Format format_of(const std::string& path, LineReader& file) {
  const std::string ending = ending_of(path);
  const auto among = [&](std::string_view endings) {
    return !ending.empty() && endings.find(ending + ' ') != std::string_view::npos;
  };
  if (among(".prism .pm .nm .sm .jani ")) {
    file.fail_at(0,
                 "this is a model's source; export it as explicit files (prism -exportmodel "
                 "model.all) or as DRN");
  }
  if (among(".lab .srew .trew .sta "))
    file.fail_at(0, "give the .tra file; those beside it are read with it");
  const std::string_view text = file.peek().substr(0, 4096);
  if (ending == ".drn" || text.find("@type") != std::string_view::npos) return Format::drn;
  return ending == ".tra" || text.find("# Transitions (") != std::string_view::npos ? Format::prism
                                                                                    : Format::table;
}

inline void read_table(LineReader file, Network& network, const Query& query) {
  network.is_table = true;
  Sheet sheet(std::move(file), EdgeList::is_heading);
  TableRows rows(sheet);
  if (!EdgeList(rows, network, query).read()) MatrixFile(rows, network, query).read();
  if (network.size == 0) rows.fail(0, "there are no transitions under the header");
}

inline std::shared_ptr<const Network> read_network(LineReader file, Format format,
                                                   const PrismFiles::Beside& beside,
                                                   const Query& query) {
  auto network = std::make_shared<Network>(file.name(), query);
  if (query.by_columns && format != Format::table)
    file.fail_at(0, "--by-columns is for a matrix; leave it out");
  switch (format) {
    case Format::table: read_table(std::move(file), *network, query); break;
    case Format::prism: PrismFiles(std::move(file), beside, *network, query).read(); break;
    case Format::drn: DrnFile(std::move(file), *network, query).read(); break;
  }
  RowSums(*network, query).check();
  network->lines = {};
  network->zeros = {};
  return network;
}

inline std::shared_ptr<const Network> read_network(const std::string& path, const Query& query) {
  LineReader file(path);
  const Format format = format_of(path, file);
  const auto beside = [&](const std::string& ending) -> std::optional<LineReader> {
    const std::string other = std::filesystem::path(path).replace_extension().string() + ending;
    std::error_code ignored;
    if (path == "-" || !std::filesystem::exists(other, ignored)) return std::nullopt;
    return LineReader(other);
  };
  return read_network(std::move(file), format, beside, query);
}

}  // namespace probdp::detail
