#pragma once

#include "probdp/number/build.hpp"
#include "probdp/source/stored_rows.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE StoredRows::StoredRows(std::size_t states, std::size_t edges) {
  states_.reserve(states + 1);
  edges_.reserve(edges);
  states_.push_back({});
}

PROBDP_COMPILED_ONCE void StoredRows::drop_open_state() {
  has_every_edge_ = false;
  row_count_ = states_.back().row;
  edges_.shrink(states_.back().edge);
  rewards_.shrink(std::min<std::size_t>(rewards_.size(), row_count_));
  edge_rewards_.shrink(std::min(edge_rewards_.size(), edges_.size()));
}

}  // namespace probdp::detail
