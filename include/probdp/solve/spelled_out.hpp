// For code that lists a model's rows and does not solve them: the same model with its event and its
// discount written into the chances.
#pragma once

#include "probdp/solve/problem.hpp"

namespace probdp::detail {

/// What the lister needs of the rows.
enum class Spelling : std::uint8_t {
  moves,    // only which have a chance
  chances,  // the exact chances, which takes a solve in fractions if there is an event
  exactly,  // those, and the discount
  nearly,   // the same, but chances that are close will do
};

/// Nodes keep their meaning. Under a discount, the sink is one more state.
Problem spelled_out(Problem problem, Spelling spelling);

}  // namespace probdp::detail
