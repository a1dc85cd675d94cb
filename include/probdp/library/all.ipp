// All that the library compiles, for use from the headers alone.
#pragma once

#include "probdp/library/eigen.ipp"
#include "probdp/library/engine.ipp"
#include "probdp/library/files.ipp"
#include "probdp/library/output.ipp"
#include "probdp/library/solve.ipp"
#include "probdp/library/sources.ipp"
#include "probdp/solve/methods.hpp"
