// All that the library compiles, for use from the headers alone.
#pragma once

#include "probdp/library/common.ipp"
#include "probdp/library/output.ipp"
#include "probdp/solve/absorbing/eigen.ipp"
#include "probdp/solve/absorbing/lifting.ipp"
#include "probdp/solve/methods.hpp"
#include "probdp/solve/stepped/leap/leap.ipp"
#include "probdp/solve/stepped/leap/squaring.ipp"
#include "probdp/solve/stepped/packed_rows.ipp"
#include "probdp/solve/stepped/residue_kernel.ipp"
