#pragma once

#include <filesystem>

#include "probdp/file/drn.hpp"
#include "probdp/file/edge_list.hpp"
#include "probdp/file/formats.hpp"
#include "probdp/file/matrix.hpp"
#include "probdp/file/prism.hpp"
#include "probdp/file/row_sums.hpp"
#include "probdp/io/write_file.hpp"
#include "probdp/number/build.hpp"

namespace probdp::detail {

/// By how the text begins: DRN with a section such as `@type: DTMC`, and PRISM's with a comment on
/// its type and then its counts. The same words in a cell of a table mean nothing.
inline Format format_by_signature(const std::string& name, std::string_view start) {
  LineReader lines(name, std::string(start));
  bool says_transitions = false;
  for (std::string_view line; lines.next(line);) {
    line = trimmed(line);
    says_transitions = says_transitions || line.starts_with("# Transitions (");
    if (line.empty() || line.starts_with('#') || line.starts_with("//")) continue;
    const bool is_section = (line.starts_with("@type:") || line.starts_with("@value_type:")) &&
                            line.find_first_of(",;|") == std::string_view::npos;
    if (is_section) return Format::drn;
    const bool is_counts = line.find_first_not_of("0123456789 \t") == std::string_view::npos;
    return says_transitions && is_counts ? Format::prism : Format::table;
  }
  return Format::table;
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
  const Format format = format_by_signature(file.name(), file.peek());
  if (ending == ".drn" || format == Format::drn) return Format::drn;
  return ending == ".tra" ? Format::prism : format;
}

inline void read_table(LineReader file, Network& network, const Query& query) {
  network.is_table = true;
  Sheet sheet(std::move(file), Sheet::Headings{EdgeList::is_heading, EdgeList::state_columns},
              byte_limit(query.max_bytes));
  try {
    TableRows rows(sheet);
    if (!EdgeList(rows, network, query).read()) MatrixFile(rows, network, query).read();
    if (network.size == 0) rows.fail(0, "there are no transitions under the header");
    RowSums(network, query).check();
  } catch (const LimitError&) {
    throw;
  } catch (const Error& error) {  // a line that begins with # may be what is missing or too much
    if (sheet.doubt().empty()) throw;
    throw Error(error.what() + (". Note that " + sheet.doubt()));
  }
  if (!sheet.doubt().empty()) network.notes.push_back(sheet.doubt());
}

PROBDP_COMPILED_ONCE std::shared_ptr<const Network> read_network(LineReader file, Format format,
                                                                 const FileBeside& beside,
                                                                 const Query& query) {
  auto network = std::make_shared<Network>(file.name(), query);
  if (query.by_columns && format != Format::table)
    file.fail_at(0, "--by-columns is for a matrix; leave it out");
  switch (format) {
    case Format::table: read_table(std::move(file), *network, query); break;
    case Format::prism: PrismFiles(std::move(file), beside, *network, query).read(); break;
    case Format::drn: DrnFile(std::move(file), *network, query).read(); break;
  }
  if (format != Format::table) RowSums(*network, query).check();
  network->lines = {};
  network->zeros = {};
  return network;
}

PROBDP_COMPILED_ONCE std::shared_ptr<const Network> read_network(const std::string& path,
                                                                 const Query& query,
                                                                 Respell respell) {
  LineReader file(path, respell);
  const Format format = format_of(path, file);
  const auto beside = [&](const std::string& ending) -> std::optional<LineReader> {
    const std::string other = std::filesystem::path(path).replace_extension().string() + ending;
    std::error_code ignored;
    if (path == "-" || !std::filesystem::exists(other, ignored)) return std::nullopt;
    return LineReader(other, respell);
  };
  return read_network(std::move(file), format, beside, query);
}

inline std::optional<std::vector<Node>> look_up(const Network& network, std::string_view text) {
  if (const Node found = network.find(text); found != no_node) return std::vector{found};
  const auto label = network.labels.find(std::string(text));
  return label != network.labels.end() ? std::optional(label->second) : std::nullopt;
}

[[noreturn]] inline void reject_name(const Network& network, std::string_view text) {
  std::vector<std::string> known;
  known.reserve(network.labels.size());
  for (const auto& [label, states] : network.labels) known.emplace_back(label);
  for (Node s = 0; s < std::min<std::size_t>(network.names.size(), 200'000); ++s)
    known.push_back(network.name(s));
  if (network.names.size() == 0)
    known.push_back("the numbers 0 to " + std::to_string(network.size - 1));
  throw Error(network.source + " has no state or label " + in_quotes(text) + "; " +
              suggestion(text, known));
}

PROBDP_COMPILED_ONCE std::vector<Node> states_named(const Network& network,
                                                    const std::string& text) {
  if (std::optional<std::vector<Node>> found = look_up(network, text)) return std::move(*found);
  std::vector<Node> all;
  CellSplitter parts;
  if (!parts.split(text, ',')) reject_name(network, text);
  for (const std::string_view part : parts.cells) {
    const std::optional<std::vector<Node>> found = look_up(network, part);
    if (!found) reject_name(network, part);
    all.insert(all.end(), found->begin(), found->end());
  }
  return all;
}

}  // namespace probdp::detail
