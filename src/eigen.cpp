#include "probdp/library/eigen.ipp"
