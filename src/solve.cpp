#include "probdp/library/solve.ipp"
