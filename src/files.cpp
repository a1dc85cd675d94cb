#include "probdp/library/files.ipp"
