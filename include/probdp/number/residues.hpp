// Arithmetic modulo a prime chosen at run time.
#pragma once

#include "probdp/number/field.hpp"

namespace probdp::detail {

class Residues {
 public:
  using Value = std::uint64_t;

  explicit Residues(std::uint64_t prime) : prime_(prime) {}

  std::uint64_t prime() const { return prime_; }
  Value from(const Rational& x) const { return residue_of(x, prime_); }

  static bool is_zero(Value x) { return x == 0; }
  static void clear(Value& x) { x = 0; }
  void negate(Value& x) const { x = negate_mod(x, prime_); }
  void add(Value& sum, Value x) const { sum = add_mod(sum, x, prime_); }
  void add_product(Value& sum, Value a, Value b) const { add(sum, multiply_mod(a, b, prime_)); }
  void divide(Value& x, Value by) const { x = multiply_mod(x, invert_mod(by, prime_), prime_); }
  static void settle(Value& /*x*/) {}

  static std::size_t heap_bytes(Value /*x*/) { return 0; }
  static Answer answer(Value x) { return Residue{x}; }

 private:
  std::uint64_t prime_;
};

}  // namespace probdp::detail
