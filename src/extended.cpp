#include "probdp/solve/methods.hpp"

namespace probdp::detail {

template Solution solve_in(const Balls<Extended>&, const Problem&);

}  // namespace probdp::detail
