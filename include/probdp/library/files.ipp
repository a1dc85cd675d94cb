// Reading files.
#pragma once

#include "probdp/file/formats.ipp"
#include "probdp/file/load.ipp"
