// Tells the formats apart, and reads a file in any of them.
#pragma once

#include "probdp/file/network.hpp"

namespace probdp::detail {

enum class Format : std::uint8_t { table, prism, drn };

/// Opens the file that has the same name and another ending, if there is one.
using FileBeside = std::function<std::optional<LineReader>(const std::string& ending)>;

std::shared_ptr<const Network> read_network(LineReader file, Format format,
                                            const FileBeside& beside, const Query& query);
std::shared_ptr<const Network> read_network(const std::string& path, const Query& query,
                                            Respell respell = as_spelt);

/// By a name or a label, or several with commas between.
std::vector<Node> states_named(const Network& network, const std::string& text);

}  // namespace probdp::detail
