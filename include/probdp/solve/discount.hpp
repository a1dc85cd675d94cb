// A discount, as rows have it: each step ends the run with the chance 1 - factor, in a sink that
// pays nothing. That leaves every mean as the discount makes it, so no solver has a case for one.
#pragma once

#include "probdp/source/view.hpp"

namespace probdp::detail {

/// The two parts of a chance.
enum class Part : std::uint8_t { goes_on, ends };

/// Appends `row` of `plain`, discounted. `share(chance, part, width, faint)` is that part of the
/// chance of so many states. A step that ends the run still collects its reward. So where edges
/// have rewards, each is followed by its own twin, which leads to the sink.
template <class Weight>
void append_discounted(const View& view, const RowsOf<Weight>& plain, const RowOf<Weight>& row,
                       RowsOf<Weight>& rows, auto share) {
  constexpr Weight one = 1;
  const Node sink = view.shape().sink();
  bool faint = row.faint;
  bool has_twins = false;
  plain.for_each_edge_reward(row, [&](auto /*edge*/, Weight /*reward*/) { has_twins = true; });
  for (std::size_t e = row.first; e < row.last; ++e) {
    const auto [target, chance] = plain.edges[e];
    const Weight kept = share(chance, Part::goes_on, 1, faint);
    plain.is_whole_range(target) ? rows.add_whole_range(plain.range_of(target), kept)
                                 : rows.add_edge(target, kept, plain.edge_reward(e));
    if (!has_twins) continue;
    const Weight lost = share(chance, Part::ends, view.width(plain, target), faint);
    rows.add_edge(sink, lost, plain.edge_reward(e));
  }
  if (!has_twins) rows.add_edge(sink, share(one, Part::ends, 1, faint));
  rows.close_row(row.reward, row.rewards, faint, row.blur() + discount_roundings);
}

/// The same in exact constants. Under a factor of 0, edges stay, with no chance.
void append_discounted(View& view, const Rational& factor, const Rows& plain, const Row& row,
                       Rows& rows);

}  // namespace probdp::detail
