#include "probdp/file/formats.hpp"
