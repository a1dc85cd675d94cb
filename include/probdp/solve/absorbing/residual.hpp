// How far plain numbers are from meeting a system's equations. The surplus of a row is the left
// side of its equation. In floating point it is a ball that covers the errors of the system's own
// numbers, and every bound on a cycle rests on it.
#pragma once

#include "probdp/number/fractions.hpp"
#include "probdp/solve/absorbing/system.hpp"
#include "probdp/source/chance_sum.hpp"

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

/// Visits cancel: what flows into a node is nearly all that flows out. So in doubles they are
/// summed to twice the precision, which leaves only the error of the weights. If the system has
/// their remainders, that goes too.
inline void find_surpluses_of_visits(const System<Balls<double>>& system,
                                     const Buffer<double>& visits,
                                     const Vector<Balls<double>>& gains,
                                     Vector<Balls<double>>& found) {
  using Doubles = Balls<double>;
  struct Sum {
    double high = 0;
    double low = 0;
    double doubt = 0;  // a size of which one rounding covers its error
  };
  const bool is_sharp = !system.exit_remainders.empty();
  // With remainders: in one, in the product with it, and in the small part of a flow.
  const double roundings_of_flow =
      is_sharp ? 8 * Doubles::unit
               : (system.roundings + Roundings(1)).error(Doubles()) / Doubles::unit;
  Buffer<Sum> sums(system.size());
  const auto add = [&](Sum& sum, double high, double low) {
    const double lost = add_exactly(sum.high, high) + low;
    sum.low += lost;
    sum.doubt +=
        std::abs(lost) + std::abs(sum.low) + roundings_of_flow * std::abs(high) + Doubles::tiny;
  };
  const auto for_flow = [&](double weight, double remainder, double x, auto use) {
    const double flow = weight * x;
    use(flow, std::fma(weight, x, -flow) + remainder * x);
  };
  for (const Local node : system.nodes()) {
    system.prefetch_ahead(node, sums);
    if (gains[node].mid != 0) add(sums[node], gains[node].mid, 0);
    if (visits[node] == 0) continue;
    Sum own = sums[node];
    if (system.exits[node] != 0) {
      for_flow(system.exits[node], is_sharp ? system.exit_remainders[node] : 0, -visits[node],
               [&](double high, double low) { add(own, high, low); });
    }
    for (const Local e : system.entries(node)) {
      for_flow(system.weights[e], is_sharp ? system.remainders[e] : 0, visits[node],
               [&](double high, double low) {
                 add(sums[system.targets[e]], high, low);
                 add(own, -high, -low);
               });
    }
    sums[node] = own;
  }
  found.resize(system.size());
  constexpr double error = Roundings(1).error(Doubles());
  for (const Local node : system.nodes()) {
    const auto [high, low, doubt] = sums[node];
    const double size = doubt + std::abs(high + low);
    const double underflow = size == 0 ? 0 : Doubles::tiny;
    found[node] = {high + low, (size * error + underflow + gains[node].rad) * Doubles::grow};
  }
}

/// The surplus of every row into `found`, with `gains` for theirs.
template <BallField F>
[[gnu::flatten, gnu::noinline]] void find_surpluses(const F& field, const System<F>& system,
                                                    Direction direction, const Vector<Floats<F>>& x,
                                                    const Vector<F>& gains, Vector<F>& found) {
  if (direction == Direction::values) {
    found.resize(gains.size());
    for (const Local node : system.nodes()) {
      system.prefetch_ahead(node, x);
      for (const Local row : system.rows(node))
        found[row] = surplus(field, system, node, row, x, gains[row]);
    }
    return;
  }
  if constexpr (std::same_as<F, Balls<double>>)
    return find_surpluses_of_visits(system, x, gains, found);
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
