// Verification, simulation, pictures, all else that is written, and what spends its time in GMP and
// MPFR. None is quicker at -O2.
#pragma once

#include "probdp/command/arguments.ipp"
#include "probdp/engine/simulate.ipp"
#include "probdp/file/save.ipp"
#include "probdp/io/write_file.ipp"
#include "probdp/model/combined_outcomes.ipp"
#include "probdp/number/small_fraction.ipp"
#include "probdp/picture/diagram.ipp"
#include "probdp/picture/marks.ipp"
#include "probdp/picture/picture.ipp"
#include "probdp/solve/given.ipp"
#include "probdp/solve/listing.ipp"
#include "probdp/solve/spelled_out.ipp"
#include "probdp/verify/comparison.ipp"
#include "probdp/verify/item.ipp"
#include "probdp/verify/model_check.ipp"
#include "probdp/verify/reference.ipp"
#include "probdp/verify/report.ipp"
#include "probdp/verify/verify.ipp"
#include "probdp/verify/verify_function.ipp"
