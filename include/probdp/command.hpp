// Gives a model of your own the probdp command's flags. Not part of probdp.hpp, since from the
// headers alone it needs CLI11.
#pragma once

#include "probdp/command/catalog_entry.hpp"

namespace probdp {
namespace detail {

/// The whole of a main() for these problems. One with no name is the only one, and needs none.
int command_main(int argc, const char* const* argv, const std::vector<CatalogEntry>& problems,
                 Respell respell = as_spelt);

/// The same for one model.
int command_main(int argc, const char* const* argv, std::vector<Parameter> parameters,
                 ModelMaker make);

}  // namespace detail

/// Your parameters as typed. Each reader throws an `Error` that names the flag.
class Arguments {
 public:
  explicit Arguments(const detail::Arguments& given) : given_(&given) {}

  template <std::integral T>
  T whole(const std::string& name, T least, T most) const {
    return given_->whole(name, least, most);
  }
  Rational chance(const std::string& name) const { return given_->chance(name); }
  Rational number(const std::string& name) const { return given_->number(name); }
  const std::string& text(const std::string& name) const { return given_->text(name); }

 private:
  const detail::Arguments* given_;
};

/// For a model with parameters: `make(arguments)` returns it.
template <std::invocable<const Arguments&> Make>
int run_command(std::vector<Parameter> parameters, Make make, int argc, const char* const* argv) {
  if constexpr (detail::check_trait<std::invoke_result_t<Make, const Arguments&>>()) {
    const auto model_for = [make](const detail::Arguments& given) {
      return make(Arguments(given));
    };
    return detail::command_main(argc, argv, std::move(parameters), model_for);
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
#include "probdp/command.ipp"
#endif
