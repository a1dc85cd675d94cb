// What judge.hpp adds to the library.
#pragma once

#include "probdp/judge/main.ipp"
#include "probdp/platform/processes.ipp"
