// One attempt at a problem, in one field. With PROBDP_PREBUILT each field's is ready-made.
#pragma once

#include "probdp/number/fractions.hpp"
#include "probdp/number/wide_balls.hpp"
#include "probdp/solve/problem.hpp"
#include "probdp/solve/solution.hpp"

namespace probdp::detail {

/// Defined in methods.hpp.
template <Field F>
Solution solve_in(const F& field, const Problem& problem);

/// Thrown in floating point when a component needs a wider type.
class NeedsPrecision : public Error {
 public:
  NeedsPrecision() : Error("a cycle is too ill-conditioned for floating point; use Rational") {}
};

/// Lets a function take a Problem, yet be compiled only in files that call it.
template <class T>
concept ProblemType = std::same_as<T, Problem>;

Solution solve_in_bits(const ProblemType auto& problem, long bits) {
  if (bits <= Balls<double>::bits()) return solve_in(Balls<double>(), problem);
  if (bits <= Balls<Extended>::bits()) return solve_in(Balls<Extended>(), problem);
  return solve_in(WideBalls(bits), problem);
}

/// The same problem, for an attempt that is worth only so much work, and reads every state.
inline Problem within_budget(Problem problem, double work) {
  problem.budget = std::min(problem.budget, work);
  problem.shortcuts = false;
  return problem;
}

/// A pointer that owns nothing: `x` must outlive whatever is given it.
template <class T>
std::shared_ptr<const T> borrow(const T& x) {
  return {std::shared_ptr<void>(), &x};
}

}  // namespace probdp::detail
