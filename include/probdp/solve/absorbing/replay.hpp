#pragma once

#include "probdp/solve/absorbing/fold.hpp"
#include "probdp/solve/context.hpp"

namespace probdp::detail {

/// Drives an Output with the rows of one node that does not stop. Returns whether it was taken.
template <Field F>
bool replay(Context<F>& context, Node node, const typename Context<F>::Rows& rows, RowSpan span,
            auto& output) {
  output.begin_node(
      node, span.size() > 1 ? std::optional(context.source().maximizes(node)) : std::nullopt);
  for (std::uint32_t r = span.first; r < span.last; ++r) {
    const auto& stored = rows.rows[r];
    const auto edges = rows.edges_of(stored);
    auto row = output.begin_row(stored.faint,
                                std::ranges::count(edges, node, &Context<F>::Edge::target) != 0);
    row.add_roundings(stored.blur());
    for (const auto& [target, chance] : edges) {
      if (!is_sum(target)) {
        row.add_edge(target, chance);
      } else if (rows.keeps_ranges_whole) {
        row.add_range(rows.range_of(target), chance);
      } else {
        row.add_sum_node(target, chance, context.view.width(target));
      }
    }
    context.add_reward(row.sum, rows, stored, {node});
    // A run that circles for ever collects nothing that counts for an event.
    if (!context.misses_event({node})) row.rewards = stored.rewards;
    output.end_row(row);
  }
  const bool taken = output.end_node();
  output.end_batch();
  return taken;
}

}  // namespace probdp::detail
