#include "probdp/solve/cycles/eigen_solvers.hpp"
