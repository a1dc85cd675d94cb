// A Network from arrays, and from another.
#pragma once

#include "interpreter.hpp"
#include "probdp/file/network.hpp"

namespace probdp::python {

/// From the package's Rows. Null if its chances are floats, and a row misses 1 by more than their
/// own rounding. As text they then get a file's rules and messages.
std::shared_ptr<const Network> network_of_rows(nb::handle rows, bool normalizes);

/// Each state keeps only its choice at that place, or all of them if there are no places.
std::shared_ptr<Network> copy_of(const std::shared_ptr<const Network>& network,
                                 std::span<const std::uint32_t> places = {});

}  // namespace probdp::python
