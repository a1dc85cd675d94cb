#pragma once

#include "probdp/number/build.hpp"
#include "probdp/solve/numbers.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE Ball<Extended> convert(const Balls<Extended>& field,
                                            const Constants& constants, Id id) {
  const Constant& x = constants[id];
  if (x.kind != Constant::Kind::ratio) return convert_exactly(field, constants, id);
  const Extended quotient = Extended::of_whole(x.whole(0)) / Extended::of_whole(x.whole(1));
  return is_dyadic({x.whole(0), x.whole(1)}) ? Ball<Extended>{quotient}
                                             : field.rounded(quotient, Roundings(1));
}

PROBDP_COMPILED_ONCE Ball<double> convert(const Balls<double>& field, const Constants& constants,
                                          Id id) {
  const Constant& x = constants[id];
  switch (x.kind) {
    case Constant::Kind::ratio: return ball_of({x.whole(0), x.whole(1)});
    case Constant::Kind::real: return {x.real(0), 0};
    case Constant::Kind::share:
      return field.rounded(x.real(0) / ((x.real(1) + x.real(2)) * static_cast<double>(x.words[3])),
                           Roundings(4));
    case Constant::Kind::rest: {
      Ball<double> rest{1, 0};
      field.add(rest, {-x.real(0), 0});
      field.add(rest, {-x.real(1), 0});
      if (Balls<double>::roundings_in(rest) < weight_roundings) return rest;
      [[fallthrough]];
    }
    default: return convert_exactly(field, constants, id);
  }
}

}  // namespace probdp::detail
