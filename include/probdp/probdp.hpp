// Everything in probdp.
#pragma once

// These report users' mistakes. Each comes before any that includes it, since a compiler prints the
// whole trail of includes with an error.
// clang-format off
#include "probdp/number/ratio.hpp"
#include "probdp/number/modular.hpp"
#include "probdp/number/big_float.hpp"
#include "probdp/number/proven.hpp"
#include "probdp/model/chance.hpp"
#include "probdp/model/outcomes.hpp"
#include "probdp/model/next.hpp"
#include "probdp/model/check_trait.hpp"
#include "probdp/engine/problems.hpp"
#include "probdp/engine/outlook.hpp"
// clang-format on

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
#include "probdp/verify/verify_function.hpp"
#include "probdp/version.hpp"

// Released programs may count on having these through this header.
#include <deque>
#include <fstream>
#include <random>

#ifndef PROBDP_PREBUILT
#include "probdp/library/all.ipp"
#endif
