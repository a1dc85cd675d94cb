// Gives a model of your own the probdp command's flags. Not part of probdp.hpp, since from the
// headers alone it needs CLI11 and nlohmann/json.
#pragma once

#include "probdp/command/problem.hpp"

namespace probdp {
namespace detail {

/// The whole of a main() for these problems. One with no name is the only one, and needs none.
template <class Catalog>
int command_main(int argc, const char* const* argv, const Catalog& problems);

}  // namespace detail

/// The texts of your parameters. `whole(name, least, most)`, `chance(name)`, `number(name)` and
/// `text(name)` read one, and throw an `Error` that names the flag.
using Arguments = detail::Arguments;

/// For a model with parameters: `make(arguments)` returns it.
template <std::invocable<const Arguments&> Make>
int run_command(std::vector<Parameter> parameters, Make make, int argc, const char* const* argv) {
  if constexpr (detail::check_trait<std::invoke_result_t<Make, const Arguments&>>()) {
    return detail::command_main(
        argc, argv,
        std::vector<detail::Problem>{{"", "Solves a probdp model.", std::move(parameters), make}});
  } else {
    return 2;
  }
}

/// `int main(int argc, char** argv) { return probdp::run_command(MyModel{}, argc, argv); }`
/// Returns the exit status: 0 done, 1 a verification failed, 2 bad input or a limit.
template <detail::ModelClass M>
int run_command(const M& model, int argc, const char* const* argv) {
  return run_command({}, [&](const Arguments& /*none*/) { return model; }, argc, argv);
}

}  // namespace probdp

#ifndef PROBDP_PREBUILT_COMMAND
#include "probdp/command/flags.hpp"
#endif
