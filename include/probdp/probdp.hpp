// Everything in probdp.
#pragma once

// First, so that an error in the use of a Ratio has a short trail of includes.
#include "probdp/number/ratio.hpp"
// The rest.
#include "probdp/engine/distribution.hpp"
#include "probdp/engine/engines.hpp"
#include "probdp/engine/questions.hpp"
#include "probdp/engine/routes.hpp"
#include "probdp/engine/simulate.hpp"
#include "probdp/file/load.hpp"
#include "probdp/file/save.hpp"
#include "probdp/picture/diagram.hpp"
#include "probdp/picture/picture.hpp"
#include "probdp/verify/verify.hpp"
#include "probdp/version.hpp"

#ifndef PROBDP_PREBUILT
#include "probdp/library/all.ipp"
#endif
