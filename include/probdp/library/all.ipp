// All that the library compiles, for use from the headers alone.
#pragma once

#include "probdp/library/common.ipp"
#include "probdp/library/output.ipp"
#include "probdp/solve/absorbing/eigen.ipp"
#include "probdp/solve/methods.hpp"
