// The picture that suits a reply's table.
#pragma once

#include "probdp/command/reply.hpp"
#include "probdp/picture/layout.hpp"

namespace probdp::detail {

/// A policy map if there are choices, a heat map for states on a grid, and else bars. States
/// outside the model's box are left out.
inline Picture picture_of(const Reply& reply, Labels labels) {
  const bool clipped = std::ranges::any_of(reply.table, &TableRow::in_space);
  const bool chooses = std::ranges::any_of(reply.table, [](const TableRow& row) {
    return !row.action.empty() && !row.position.empty();
  });
  std::vector<Mark> marks;
  for (const TableRow& row : reply.table) {
    if ((clipped && !row.in_space) || (chooses && row.action.empty())) continue;
    marks.push_back({row.position, row.key, row.approximate, chooses ? row.action : ""});
  }
  const std::size_t dimensions = varying_axes(marks).size();
  if (reply.headings[0] != "state") labels.axes = {reply.headings[0]};
  labels.quantity = reply.headings[1];
  return {std::move(marks), std::move(labels), chooses || dimensions >= 2};
}

}  // namespace probdp::detail
