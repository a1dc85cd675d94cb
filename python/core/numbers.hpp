// Numbers between Python and the library. All of these need the lock.
#pragma once

#include "interpreter.hpp"
#include "probdp/solve/problem.hpp"

namespace probdp::python {

/// Of an int or a Fraction.
Rational rational_of(nb::handle x);
nb::object fraction_of(const Rational& x);

/// A chance, a payoff or a reward in any form. `what` names it in an error.
Given given_of(nb::handle x, const char* what);
/// A Fraction or, for one that follows from floating point, a Between.
nb::object object_of(const Given& x);

/// The type in which answers go to Python.
struct Format {
  Arithmetic::Kind kind = Arithmetic::Kind::floating;
  long digits = 0;  // of a Decimal; 0 for a float

  bool is_float() const { return kind == Arithmetic::Kind::floating && digits == 0; }

  /// The value, and its lower and upper bounds. A residue has None for those.
  nb::tuple numbers(const Answer& answer) const;
  /// From those three, with bounds that are no narrower.
  Answer answer(nb::handle value, nb::handle lower, nb::handle upper) const;

  /// Whether the bounds that Python gets are within that share of the answer.
  bool is_tight(const Answer& answer, const Wide& tolerance) const;
};

}  // namespace probdp::python
