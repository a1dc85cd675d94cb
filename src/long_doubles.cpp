#include "probdp/solve/methods.hpp"

namespace probdp::detail {

template Solution solve_in(const Balls<long double>&, const Problem&);

}  // namespace probdp::detail
