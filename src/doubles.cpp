// The solvers in doubles.
#include "probdp/solve/absorbing/eigen.ipp"
#include "probdp/solve/methods.hpp"
#include "probdp/solve/stepped/packed_rows.ipp"

namespace probdp::detail {

template Solution solve_in(const Balls<double>&, const Problem&);

}  // namespace probdp::detail
