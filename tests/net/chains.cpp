#include "subject.hpp"

std::vector<net::Variant> net::chains() {
  constexpr Form stencil{.box = true, .moves = true};
  return {variant<int, Form{}>(),
          variant<Point<2>, Form{.box = true, .timed = true}>(),
          variant<Huge, Form{.shortcuts = true}>(),
          variant<int, stencil>(),
          variant<Point<2>, stencil>(),
          variant<Point<3>, stencil>(),
          variant<int, Form{.moves = true}>()};
}
