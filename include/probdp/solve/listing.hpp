// A row as people and files want it: ranges spelled out, repeats merged, numbers exact.
#pragma once

#include <map>

#include "probdp/solve/explorer.hpp"

namespace probdp::detail {

struct Transition {
  std::uint32_t to;  // an entry of the Explorer
  Rational chance;
  Rational reward;  // for taking it, beyond that of the row
};

/// Edges merge if they have the same target and reward. `row` is of the last `rows` explored.
std::vector<Transition> list_row(View& view, const Explorer& explorer, const Rows& rows,
                                 const Row& row);

}  // namespace probdp::detail
