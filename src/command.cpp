#include "probdp/command/flags.hpp"

namespace probdp::detail {

template int command_main(int, const char* const*, const std::vector<CatalogEntry>&, Respell);

}  // namespace probdp::detail
