#include "probdp/solve/methods.hpp"

namespace probdp::detail {

template Solution solve_in(const WideResidues&, const Problem&);

}  // namespace probdp::detail
