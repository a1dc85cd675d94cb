// The definitions for picture.hpp.
#pragma once

#include "probdp/io/write_file.hpp"
#include "probdp/picture/picture.hpp"
#include "probdp/picture/svg.hpp"
#include "probdp/picture/terminal.hpp"

// NOLINTBEGIN(misc-definitions-in-headers): inline, or included by one file of the library
namespace probdp::detail {

PROBDP_COMPILED_ONCE std::string drawing_text(const Drawing& drawing) {
  const auto& [marks, labels, map] = drawing;
  return map ? draw_text(lay_out_map(*marks, labels, most_text_cells), labels)
             : draw_text(lay_out_bars(*marks, labels, most_text_bars), labels);
}

PROBDP_COMPILED_ONCE std::string drawing_svg(const Drawing& drawing) {
  const auto& [marks, labels, map] = drawing;
  return map ? draw_svg(lay_out_map(*marks, labels, most_svg_cells), labels)
             : draw_svg(lay_out_bars(*marks, labels, most_svg_bars), labels);
}

PROBDP_COMPILED_ONCE void save_drawing(const Drawing& drawing, const std::string& path) {
  write_file(path, drawing_svg(drawing));
}

}  // namespace probdp::detail
// NOLINTEND(misc-definitions-in-headers)
