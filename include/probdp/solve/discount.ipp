#pragma once

#include "probdp/number/build.hpp"
#include "probdp/solve/discount.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE void append_discounted(View& view, const Rational& factor, const Rows& plain,
                                            const Row& row, Rows& rows) {
  Constants& constants = view.constants();
  const Id goes_on = constants.big(factor);
  const Id ends = constants.big(1 - factor);
  append_discounted(view, plain, row, rows,
                    [&](Id chance, Part part, std::uint64_t width, bool& /*faint*/) {
                      const Id count = constants.ratio({static_cast<std::int64_t>(width), 1});
                      return constants.product(
                          chance, constants.product(part == Part::ends ? ends : goes_on, count));
                    });
}

}  // namespace probdp::detail
