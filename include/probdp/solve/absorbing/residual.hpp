// How far plain numbers are from meeting a system's equations. The surplus of a row is the left
// side of its equation. In floating point it is a ball that covers the errors of the system's own
// numbers, and every bound on a cycle rests on it.
#pragma once

#include "probdp/solve/absorbing/system.hpp"

namespace probdp::detail {

/// With `gain` for the row's gain.
inline Fraction surplus(const Fractions& field, const System<Fractions>& system, Local node,
                        Local row, const Vector<Fractions>& x, Fraction gain) {
  Fraction negated = x[node];
  Fractions::negate(negated);
  field.add_product(gain, system.exits[row], negated);
  for (Fraction step; const Local entry : system.entries(row)) {
    step = negated;
    field.add(step, x[system.targets[entry]]);
    field.add_product(gain, system.weights[entry], step);
  }
  return gain;
}

template <BallField F>
typename F::Value surplus(const F& field, const System<F>& system, Local node, Local row,
                          const Vector<Floats<F>>& x, const typename F::Value& gain) {
  using Real = typename F::Real;
  using std::abs;
  const Real leaving = system.exits[row] * x[node];
  Real sum = gain.mid - leaving;
  Real size = abs(gain.mid) + abs(leaving);
  Real factors = abs(x[node]);  // 0 only if every product is exactly 0
  for (const Local entry : system.entries(row)) {
    const Real step = x[system.targets[entry]] - x[node];
    const Real term = system.weights[entry] * step;
    sum = sum + term;
    size = size + abs(term);
    factors = factors + abs(step);
  }
  const Real error = (system.roundings + Roundings(system.successors(row).size() + 4)).error(field);
  const Real underflow = factors == 0.0 && size == 0.0 ? Real(0.0) : field.underflow();
  return {sum, (size + gain.rad) * error + gain.rad + underflow};
}

/// The surplus of every row into `found`, with `gains` for theirs.
template <BallField F>
[[gnu::flatten, gnu::noinline]] void find_surpluses(const F& field, const System<F>& system,
                                                    Direction direction, const Vector<Floats<F>>& x,
                                                    const Vector<F>& gains, Vector<F>& found) {
  if (direction == Direction::values) {
    found.resize(gains.size());
    for (const Local node : system.nodes()) {
      for (const Local row : system.rows(node))
        found[row] = surplus(field, system, node, row, x, gains[row]);
    }
    return;
  }
  using Real = typename F::Real;
  found = gains;
  for (const Local node : system.nodes()) {
    const Real error = (system.roundings + Roundings(system.successors(node).size())).error(field);
    const auto add_flow = [&](Local to, const Real& weight, const Real& visits) {
      field.add_product(found[to], {weight, weight * error}, {visits, Real(0.0)});
    };
    for (const Local e : system.entries(node))
      add_flow(system.targets[e], system.weights[e], x[node]);
    add_flow(node, system.outflow(Floats<F>(field), node), -x[node]);
  }
}

}  // namespace probdp::detail
