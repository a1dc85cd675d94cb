#include "probdp/solve/solve.hpp"

namespace probdp::detail {

template Solution solve_as<Arithmetic::Kind::floating>(const Problem&);
template Solution solve_as<Arithmetic::Kind::exact>(const Problem&);
template Solution solve_as<Arithmetic::Kind::modular>(const Problem&);

}  // namespace probdp::detail
