// The solvers in the fields that spend their time in GMP, MPFR or division.
#include "probdp/solve/methods.hpp"

namespace probdp::detail {

template Solution solve_in(const Fractions&, const Problem&);
template Solution solve_in(const WideBalls&, const Problem&);
template Solution solve_in(const WideResidues&, const Problem&);

}  // namespace probdp::detail
