#include "probdp/solve/absorbing/eigen/solvers.hpp"
