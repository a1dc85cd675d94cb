#include "probdp/command.ipp"
