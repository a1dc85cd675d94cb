#pragma once

#include "probdp/command.hpp"
#include "probdp/command/command_line.hpp"
#include "probdp/number/wording.hpp"

// As PROBDP_COMPILED_ONCE, for the part of the library that needs CLI11.
#ifdef PROBDP_PREBUILT_COMMAND
#define PROBDP_COMMAND_COMPILED_ONCE
#else
#define PROBDP_COMMAND_COMPILED_ONCE inline
#endif

namespace probdp::detail {

PROBDP_COMMAND_COMPILED_ONCE int command_main(int argc, const char* const* argv,
                                              const std::vector<CatalogEntry>& problems,
                                              Respell respell) {
  const std::span all(argv, static_cast<std::size_t>(argc));
  const std::string path = all.empty() ? "probdp" : all[0];
  const std::string program = path.substr(path.find_last_of('/') + 1);
  // 10^18 steps can leave a chance far below MPFR's usual range.
  const mpfr_exp_t usual_least = mpfr_get_emin();
  mpfr_set_emin(mpfr_get_emin_min());
  const SignalGuard signals;
  const FlagWording wording;
  int status = 2;
  try {
    const int done = CommandLine(problems, program, respell)
                         .run({all.begin() + (all.empty() ? 0 : 1), all.end()});
    finish_output();
    status = done;
  } catch (const std::bad_alloc&) {
    std::cerr << program << ": out of memory; make the job smaller\n";
  } catch (const std::exception& error) {
    std::cerr << program << ": " << error.what() << '\n';
  }
  mpfr_set_emin(usual_least);
  return status;
}

PROBDP_COMMAND_COMPILED_ONCE int command_main(int argc, const char* const* argv,
                                              std::vector<Parameter> parameters, ModelMaker make) {
  return command_main(argc, argv,
                      {{"", "Solves a probdp model.", std::move(parameters), std::move(make)}});
}

}  // namespace probdp::detail
