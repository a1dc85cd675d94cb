#include "probdp/solve/absorbing/eigen_solvers.hpp"
