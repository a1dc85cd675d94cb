// Rivals in C++ for the exit time from the centre of a square of side n.
#pragma once

namespace bench {

/// Eigen's SparseLU as it comes.
double sparse_lu(int n);
/// Gaussian elimination in Rational that keeps to the band.
double rational_elimination(int n);

}  // namespace bench
