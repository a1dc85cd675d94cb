#include "probdp/solve/methods.hpp"

namespace probdp::detail {

template Solution solve_in(const WideBalls&, const Task&);

}  // namespace probdp::detail
