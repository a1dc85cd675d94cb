#pragma once

#include "probdp/number/error.hpp"
#include "probdp/source/table.hpp"

namespace probdp::detail {

/// The action taken in a state, by its place among those offered.
struct Decision {
  std::uint32_t action = 0;
  bool made = false;
  bool doubtful = false;  // the bounds of another action overlap its own

  bool operator==(const Decision&) const = default;
};

/// One table of decisions for each step kept; one in all if there is no step limit.
using Policy = std::vector<Table<Decision>>;

/// The bounds do not show which action is best in a state that the value depends on.
class Doubt : public Error {
 public:
  Doubt() : Error("the best action is in doubt") {}
};

}  // namespace probdp::detail
