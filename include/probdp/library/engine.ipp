// What the public calls do around the solvers.
#pragma once

#include "probdp/engine/distribution.ipp"
#include "probdp/engine/histogram.ipp"
#include "probdp/engine/problems.ipp"
#include "probdp/engine/result.ipp"
#include "probdp/engine/routes.ipp"
#include "probdp/engine/simulate.ipp"
#include "probdp/engine/solved.ipp"
#include "probdp/engine/totals.ipp"
#include "probdp/solve/solve.ipp"
