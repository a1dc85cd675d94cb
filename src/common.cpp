#include "probdp/library/common.ipp"

namespace probdp::detail {

template class TileNumbers<1>;
template class TileNumbers<2>;
template class TileNumbers<most_tiled_axes>;

}  // namespace probdp::detail
