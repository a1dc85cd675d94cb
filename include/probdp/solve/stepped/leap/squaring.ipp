#pragma once

#include "probdp/number/build.hpp"
#include "probdp/solve/stepped/leap/squaring.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE std::vector<Line<Fractions>> square(Context<Fractions>& context,
                                                         const std::vector<Line<Fractions>>& rows,
                                                         std::int64_t times_left) {
  std::vector<Line<Fractions>> squared;
  std::size_t bytes = 0;
  std::size_t largest = 0;
  for (const Line<Fractions>& row : rows) {
    for (const Fraction& x : squared.emplace_back(multiply(context, rows, row, true))) {
      bytes += Fractions::heap_bytes(x);
      largest = std::max(largest, Fractions::heap_bytes(x));
    }
    context.monitor.tick(rows.size() * row.size() * (largest / 8), [&] { return 2 * bytes; });
  }
  if (largest > 512) {  // nothing has cancelled so far, so the digits will keep doubling
    const auto growth = static_cast<double>(times_left);
    context.monitor.reserve(2 * static_cast<double>(bytes) * growth);
    context.monitor.foresee(static_cast<double>(bytes * rows.size()) * growth * 64);
  }
  return squared;
}

PROBDP_COMPILED_ONCE std::vector<Line<WideBalls>> square(Context<WideBalls>& context,
                                                         const std::vector<Line<WideBalls>>& rows,
                                                         std::int64_t /*times_left*/) {
  const WideBalls& field = context.field;
  // A smaller entry counts as an absolute error, which also covers any product that underflows.
  const Wide floor = ldexp(Wide(1.0), mpfr_get_emin() / 4);
  const Wide least_loss = ldexp(Wide(1.0), mpfr_get_emin() / 2);
  Wide relative;
  Wide lost;
  Wide greatest = 1.0;
  for (const Line<WideBalls>& row : rows) {
    context.monitor.tick(row.size());
    for (const Ball<Wide>& x : row) {
      greatest = std::max(greatest, x.mid);
      if (x.mid > floor && x.rad < ldexp(x.mid, -32)) {
        relative = std::max(relative, x.rad / x.mid);
      } else if (!WideBalls::is_zero(x)) {
        lost = std::max({lost, x.mid + x.rad, least_loss});
      }
    }
  }
  const auto terms = static_cast<double>(rows.size() + 2);
  relative = (relative * (relative + 2.0) + field.in_roundings(2 * terms)) * (1 + 0x1p-30);
  lost = lost * greatest * (8 * terms);

  std::vector<Line<WideBalls>> squared;
  Wide term(0.0, field.bits());
  for (const Line<WideBalls>& row : rows) {
    Line<WideBalls>& result = squared.emplace_back(row.size(), Ball<Wide>{term * 0.0, Wide()});
    for (std::size_t j = rows.size(); j < row.size(); ++j) {
      mpfr_set(result[j].mid.get(), row[j].mid.get(), MPFR_RNDN);
    }
    for (std::size_t k = 0; k < rows.size(); ++k) {
      for (std::size_t j = 0; j < row.size() && !row[k].mid.zero(); ++j) {
        mpfr_mul(term.get(), row[k].mid.get(), rows[k][j].mid.get(), MPFR_RNDN);
        mpfr_add(result[j].mid.get(), result[j].mid.get(), term.get(), MPFR_RNDN);
      }
    }
    for (Ball<Wide>& x : result) {
      mpfr_mul(x.rad.get(), x.mid.get(), relative.get(), MPFR_RNDU);
      WideBalls::widen(x, lost);
    }
    context.monitor.tick(rows.size() * row.size() * 4);
  }
  return squared;
}

}  // namespace probdp::detail
