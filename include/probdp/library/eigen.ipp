// What is built on Eigen.
#pragma once

#include "probdp/solve/absorbing/eigen.ipp"
