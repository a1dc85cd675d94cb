#include "probdp/solve/methods.hpp"

namespace probdp::detail {

template Solution solve_in(const Fractions&, const Problem&);

}  // namespace probdp::detail
