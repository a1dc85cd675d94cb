// A power of a step matrix by repeated squaring, in fractions or in wide floating point.
#pragma once

#include "probdp/solve/context.hpp"
#include "probdp/solve/stepped/leap/matrix.hpp"

namespace probdp::detail {

std::vector<Line<Fractions>> square(Context<Fractions>& context,
                                    const std::vector<Line<Fractions>>& rows,
                                    std::int64_t times_left);

/// Works on midpoints alone. No entry is negative, so an entry of the square is off by at most
/// twice the worst relative error of the entries, and one rounding for each operation.
std::vector<Line<WideBalls>> square(Context<WideBalls>& context,
                                    const std::vector<Line<WideBalls>>& rows,
                                    std::int64_t /*times_left*/);

/// `x` after `steps` steps. O(n^3 log steps).
template <Field F>
  requires(!ResidueField<F>)
Line<F> apply_power(Context<F>& context, std::vector<Line<F>> rows, Line<F> x, std::int64_t steps,
                    bool forward) {
  for (; steps != 0; steps /= 2) {
    if (steps % 2 != 0) x = multiply(context, rows, x, forward);
    if (steps > 1) rows = square(context, rows, steps / 2);
  }
  return x;
}

}  // namespace probdp::detail
