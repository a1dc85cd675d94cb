// What spends its time in GMP, MPFR, division or printing, so that optimising it further would
// only slow the build.
#include "probdp/library/judge.ipp"
#include "probdp/library/output.ipp"
#include "probdp/solve/absorbing/lifting.ipp"
#include "probdp/solve/methods.hpp"
#include "probdp/solve/stepped/leap/leap.ipp"
#include "probdp/solve/stepped/leap/squaring.ipp"

namespace probdp::detail {

template Solution solve_in(const Fractions&, const Problem&);
template Solution solve_in(const WideBalls&, const Problem&);
template Solution solve_in(const WideResidues&, const Problem&);

}  // namespace probdp::detail
