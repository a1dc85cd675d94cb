// Reads a file in any format.
#pragma once

#include "probdp/file/network.hpp"

namespace probdp::detail {

struct FilesBeside;

/// What a caller may ask beyond a Query.
struct Reading {
  Respell respell = as_spelt;
  /// Read rewards that the question does not need, if the file has them.
  bool keeps_rewards = false;
};

std::shared_ptr<const Network> read_network(LineReader& file, const FilesBeside& beside,
                                            const Query& query, Reading reading = {});
std::shared_ptr<const Network> read_network(const std::string& path, const Query& query,
                                            Reading reading = {});

}  // namespace probdp::detail
