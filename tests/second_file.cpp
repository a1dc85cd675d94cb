// Linked beside another file that uses the headers alone, so that nothing is defined twice.
#include <probdp/probdp.hpp>
