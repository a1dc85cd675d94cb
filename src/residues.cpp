#include "probdp/solve/methods.hpp"

namespace probdp::detail {

template Solution solve_in(const Residues&, const Problem&);

}  // namespace probdp::detail
