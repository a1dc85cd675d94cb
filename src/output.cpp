#include "probdp/file/writers.hpp"
#include "probdp/picture/dot.hpp"
#include "probdp/picture/drawing.hpp"
