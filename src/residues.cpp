#include "probdp/solve/methods.hpp"

namespace probdp::detail {

template Solution solve_in(const Residues&, const Task&);

}  // namespace probdp::detail
