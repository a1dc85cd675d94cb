#include "probdp/library/output.ipp"
