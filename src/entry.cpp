#include "probdp/solve/solve.hpp"

namespace probdp::detail {

template Solution solve<Arithmetic::Kind::floating>(Process&, const Request&);
template Solution solve<Arithmetic::Kind::exact>(Process&, const Request&);
template Solution solve<Arithmetic::Kind::modular>(Process&, const Request&);

}  // namespace probdp::detail
