// probdp._core. Only the package calls it, and python/probdp/_core.pyi has its types.
#include <nanobind/stl/string.h>

#include "columns.hpp"
#include "job.hpp"
#include "probdp/version.hpp"
#include "recording.hpp"

NB_MODULE(_core, module) {
  using namespace probdp::python;
  // A global distribution holds its model, whose class holds the globals. That lasts until exit.
  nb::set_leak_warnings(false);
  package();
  nb::register_exception_translator(
      [](const std::exception_ptr& thrown, void* /*payload*/) { set_python_error(thrown); });
  module.attr("version") = std::string(probdp::version);
  module.def("parse_fraction",
             [](nb::handle text) { return fraction_of(probdp::parse_rational(text_of(text))); });
  module.def("byte_limit", probdp::detail::byte_limit);
  bind_next(module);
  bind_columns(module);
  bind_jobs(module);
  bind_dice(module);
  bind_distributions(module);
  bind_networks(module);
  bind_verification(module);
}
