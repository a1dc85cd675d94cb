#pragma once

#include "probdp/number/build.hpp"
#include "probdp/picture/marks.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE Hull hull_of(const Marks& marks) {
  Hull hull;
  for (std::size_t i = 0; i < marks.size(); ++i) hull.include(marks.position(i));
  return hull;
}

}  // namespace probdp::detail
