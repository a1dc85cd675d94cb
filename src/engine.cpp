#include "probdp/library/engine.ipp"
