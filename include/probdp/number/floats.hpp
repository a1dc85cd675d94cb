// Floating point with no radii. Whoever computes in it proves the error by other means.
#pragma once

#include "probdp/number/balls.hpp"

namespace probdp::detail {

/// A Wide result has the larger precision of its operands, so one of them must have the field's.
template <BallField F>
class Floats {
 public:
  using Value = typename F::Real;

  explicit Floats(const F& balls) : heap_bytes_(balls.heap_bytes({})) {}

  static bool is_zero(const Value& x) { return x == 0.0; }
  static bool is_normal(const Value& x) { return F::is_normal(x); }
  static void add(Value& sum, const Value& x) { sum = sum + x; }
  static void add_product(Value& sum, const Value& a, const Value& b) { sum = sum + a * b; }
  static void divide(Value& x, const Value& by) { x = x / by; }
  static void settle(Value& /*x*/) {}
  std::size_t heap_bytes(const Value& /*x*/) const { return heap_bytes_; }

 private:
  std::size_t heap_bytes_;
};

template <class F>
struct BareType : std::type_identity<F> {};
template <BallField F>
struct BareType<F> : std::type_identity<Floats<F>> {};

/// The arithmetic of a field less its radii, if it has any. It is made from the field.
template <Field F>
using Bare = typename BareType<F>::type;

template <class A>
concept FloatArithmetic = requires(const typename A::Value& x) { A::is_normal(x); };

}  // namespace probdp::detail
