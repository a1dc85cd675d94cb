// The solvers in the other fields whose arithmetic is done in machine words.
#include "probdp/solve/methods.hpp"
#include "probdp/solve/stepped/residue_kernel.ipp"

namespace probdp::detail {

template Solution solve_in(const Balls<Extended>&, const Problem&);
template Solution solve_in(const Residues&, const Problem&);

}  // namespace probdp::detail
