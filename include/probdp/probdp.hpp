// Everything in probdp.
#pragma once

#include "probdp/engine/engines.hpp"
#include "probdp/verify/verify.hpp"
#include "probdp/version.hpp"
