#pragma once

#include "probdp/number/small_fraction.hpp"
#include "probdp/solve/absorbing/lifting.hpp"

namespace probdp::detail {

class Lifting {
 public:
  Lifting(Monitor& monitor, const System<Fractions>& system, const Strategy& strategy,
          Orderings& orderings, Direction direction)
      : monitor_(monitor), direction_(direction) {
    for (const Local node : system.nodes()) add_whole_row(system, row_of(strategy, node));
    // A pivot vanishes only modulo the few primes that divide one of the leading minors.
    std::uint64_t prime = (1ULL << 62U) - 1;
    while (!is_prime(prime) || !try_prime(prime, orderings)) prime -= 2;
  }
  Lifting(const Lifting&) = delete;
  Lifting& operator=(const Lifting&) = delete;
  ~Lifting() = default;

  Vector<Fractions> solve(const Vector<Fractions>& given) {
    Integer common = 1;
    std::size_t patience = 0;
    for (const Fraction& x : given) {
      if (!Fractions::is_zero(x) && x.den != common) common = lcm(common, x.den);
      patience = std::max(patience, x.patience);
    }
    std::vector<Integer> wanted(given.size());
    for (const Local i : graph_.nodes()) {
      wanted[i] = scaled(given[i], direction_ == Direction::values ? common * scales_[i] : common);
    }
    Integer denominator;
    std::vector<Integer> numerators = lift(wanted, denominator);
    patience += 2 * mpz_size(raw(denominator));
    denominator *= common;
    Vector<Fractions> x(given.size());
    for (const Local i : graph_.nodes()) {
      if (direction_ == Direction::visits) numerators[i] *= scales_[i];
      x[i] = {std::move(numerators[i]), denominator, patience};
    }
    return x;
  }

 private:
  static Integer scaled(const Fraction& x, const Integer& scale) {
    return Fractions::is_zero(x) ? Integer() : x.num * (scale / x.den);
  }

  /// Multiplies a row by its common denominator.
  void add_whole_row(const System<Fractions>& system, Local row) {
    Integer scale = Fractions::is_zero(system.exits[row]) ? Integer(1) : system.exits[row].den;
    for (const Local entry : system.entries(row)) {
      const Fraction& weight = system.weights[entry];  // 0 under a discount of 0
      if (!Fractions::is_zero(weight) && weight.den != scale) scale = lcm(scale, weight.den);
    }
    Integer outflow = exits_.emplace_back(scaled(system.exits[row], scale));
    for (const Local entry : system.entries(row)) {
      graph_.targets.push_back(system.targets[entry]);
      outflow += weights_.emplace_back(scaled(system.weights[entry], scale));
    }
    graph_.close_row();
    graph_.close_node();
    outflows_.push_back(std::move(outflow));
    scales_.push_back(std::move(scale));
  }

  bool try_prime(std::uint64_t prime, Orderings& orderings) {
    field_ = WideResidues(prime);
    graph_.weights = residues(weights_);
    graph_.exits = residues(exits_);
    try {
      factors_.factor(graph_, {}, orderings);
      return true;
    } catch (const NoInverse&) {
      orderings.plain_failed = false;
      return false;
    }
  }

  Vector<WideResidues> residues(const std::vector<Integer>& all) const {
    Vector<WideResidues> reduced;
    for (const Integer& x : all) reduced.push_back(mpz_fdiv_ui(raw(x), field_.prime()));
    return reduced;
  }

  /// rest -= A x, where `add(sum, a, x)` and `subtract` handle the type of x.
  void take_product(std::vector<Integer>& rest, const auto& x, auto add, auto subtract) const {
    const bool values = direction_ == Direction::values;
    for (const Local i : graph_.nodes()) {
      subtract(rest[i], outflows_[i], x[i]);
      for (const Local e : graph_.entries(i)) {
        const Local j = graph_.targets[e];
        add(rest[values ? i : j], weights_[e], x[values ? j : i]);
      }
    }
  }

  std::vector<Integer> lift(const std::vector<Integer>& wanted, Integer& denominator) {
    std::vector<Integer> rest = wanted;
    std::vector<Integer> x(wanted.size());
    Integer modulus = 1;
    for (std::size_t digits = 1, next_try = 1;; ++digits) {
      Vector<WideResidues> digit = residues(rest);
      factors_.solve(digit, direction_);
      take_product(
          rest, digit,
          [](Integer& sum, const Integer& a, std::uint64_t b) {
            mpz_addmul_ui(raw(sum), raw(a), b);
          },
          [](Integer& sum, const Integer& a, std::uint64_t b) {
            mpz_submul_ui(raw(sum), raw(a), b);
          });
      for (const Local i : graph_.nodes()) {
        mpz_divexact_ui(raw(rest[i]), raw(rest[i]), field_.prime());
        mpz_addmul_ui(raw(x[i]), raw(modulus), digit[i]);
      }
      modulus *= field_.prime();
      monitor_.tick(factors_.entries() + x.size() * digits / 8,
                    [&] { return x.size() * digits * 24; });
      if (digits < next_try) continue;
      next_try += next_try / 4 + 1;
      std::optional<std::vector<Integer>> numerators = reconstruct(x, modulus, denominator);
      if (numerators && satisfies(*numerators, denominator, wanted)) return std::move(*numerators);
    }
  }

  /// Small numerators over one small denominator that equal `x` modulo `modulus`, if there are any.
  static std::optional<std::vector<Integer>> reconstruct(const std::vector<Integer>& x,
                                                         const Integer& modulus,
                                                         Integer& denominator) {
    const Integer bound = sqrt(modulus / 2);
    std::vector<Integer> numerators;
    denominator = 1;
    while (numerators.size() < x.size()) {
      Integer residue = x[numerators.size()] * denominator % modulus;
      if (residue <= bound || modulus - residue <= bound) {
        numerators.push_back(residue <= bound ? std::move(residue) : residue - modulus);
        continue;
      }
      const Integer factor = reconstruct_denominator(residue, modulus, bound);
      denominator *= factor;
      if (factor <= 1 || denominator > bound) return std::nullopt;
      for (Integer& numerator : numerators) numerator *= factor;
    }
    return numerators;
  }

  bool satisfies(const std::vector<Integer>& numerators, const Integer& denominator,
                 std::vector<Integer> rest) const {
    for (Integer& x : rest) x *= denominator;
    take_product(
        rest, numerators,
        [](Integer& sum, const Integer& a, const Integer& b) {
          mpz_addmul(raw(sum), raw(a), raw(b));
        },
        [](Integer& sum, const Integer& a, const Integer& b) {
          mpz_submul(raw(sum), raw(a), raw(b));
        });
    return std::ranges::all_of(rest, [](const Integer& x) { return x == 0; });
  }

  Monitor& monitor_;
  Direction direction_;
  Matrix<WideResidues> graph_;  // one row for each node
  std::vector<Integer> weights_;
  std::vector<Integer> exits_;
  std::vector<Integer> outflows_;
  std::vector<Integer> scales_;
  WideResidues field_{2};
  Elimination<WideResidues> factors_{field_, monitor_};
};

PROBDP_COMPILED_ONCE Vector<Fractions> solve_by_lifting(Monitor& monitor,
                                                        const System<Fractions>& system,
                                                        const Strategy& strategy,
                                                        Orderings& orderings, Direction direction,
                                                        const Vector<Fractions>& given) {
  return Lifting(monitor, system, strategy, orderings, direction).solve(given);
}

}  // namespace probdp::detail
