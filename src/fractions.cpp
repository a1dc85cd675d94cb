#include "probdp/solve/methods.hpp"

namespace probdp::detail {

template Solution solve_in(const Fractions&, const Task&);

}  // namespace probdp::detail
