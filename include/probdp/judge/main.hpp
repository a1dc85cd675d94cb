// The judge, with the type of the problem erased.
#pragma once

#include <functional>
#include <ostream>
#include <random>

#include "probdp/verify/item.hpp"

namespace probdp::detail::judge {

/// Draws a test and writes its input. Returns the function that answers it.
using Generator =
    std::function<std::function<Items()>(std::mt19937_64& random, int size, std::ostream& input)>;

/// The whole of a main().
int judge_main(int argc, const char* const* argv, const Generator& generate);

}  // namespace probdp::detail::judge
