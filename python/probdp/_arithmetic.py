"""Sums, differences, products and quotients of results, with bounds that still hold."""

import decimal
import math
import numbers
import operator
from decimal import Decimal
from fractions import Fraction
from typing import Any, Literal, NamedTuple, TypeAlias

from ._errors import Error
from ._numbers import Answer, plain_number

_FLOAT_DIGITS = 17
# Bounds are worked out with so many more digits than the value has.
_SPARE_DIGITS = 5
# The relative width up to which bounds count as tight: a solve's default tolerance.
_TOLERANCE = Decimal("1e-9")

# Each is named as the method of a decimal.Context is.
Operation: TypeAlias = Literal["add", "subtract", "multiply", "divide"]
_EXACTLY = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
}


class Operand(NamedTuple):
    """A result's numbers, or a plain number three times. A residue has None for bounds."""

    value: Answer
    lower: Answer
    upper: Answer
    mod: int | None = None

    @property
    def is_exact(self) -> bool:
        return isinstance(self.value, int | Fraction)

    @property
    def is_tight(self) -> bool:
        if self.is_exact:
            return True
        lower, upper, context = Decimal(self.lower), Decimal(self.upper), _context(_FLOAT_DIGITS)
        allowed = context.multiply(_TOLERANCE, min(lower.copy_abs(), upper.copy_abs()))
        return lower.is_finite() and upper.is_finite() and context.subtract(upper, lower) <= allowed


def operand_of(x: Any) -> Operand | None:
    """For a plain number, which counts as exact. None for anything else."""
    if not isinstance(x, numbers.Rational | float | Decimal):
        return None
    plain = plain_number(x, "an operand")
    x = Fraction(plain) if isinstance(plain, int) else plain
    return Operand(x, x, x)


def _context(digits: int, rounding: str = decimal.ROUND_HALF_EVEN) -> decimal.Context:
    return decimal.Context(digits, rounding, decimal.MIN_EMIN, decimal.MAX_EMAX)


def _as_decimal(x: Answer, context: decimal.Context) -> Decimal:
    if isinstance(x, Fraction):
        return context.divide(x.numerator, x.denominator)
    return context.create_decimal(x)


def _as_float(x: Decimal, towards: float) -> float:
    near = float(x)
    falls_short = Decimal(near) < x if towards > 0 else Decimal(near) > x
    return math.nextafter(near, towards) if falls_short else near


def _residue(operation: Operation, a: Operand, b: Operand, prime: int) -> Operand:
    if not all(x.is_exact and x.mod in (None, prime) for x in (a, b)):
        raise Error(f"a residue modulo {prime} combines only with its like, ints and Fractions")
    divisors = [a.value.denominator, b.value.denominator]
    if operation == "divide":
        divisors.append(b.value.numerator)
    if any(divisor % prime == 0 for divisor in divisors):
        raise Error(f"this divides by a multiple of {prime}; use another prime, or exact=True")
    exact = _EXACTLY[operation](Fraction(a.value), Fraction(b.value))
    return Operand(exact.numerator * pow(exact.denominator, -1, prime) % prime, None, None, prime)


def _enclosed(operation: Operation, a: Operand, b: Operand) -> Operand:
    """In floats if either is one, and else in Decimals with the digits of the longer."""
    in_floats = any(isinstance(x.value, float) for x in (a, b))
    lengths = [len(x.value.as_tuple().digits) for x in (a, b) if isinstance(x.value, Decimal)]
    digits = _FLOAT_DIGITS if in_floats else max(*lengths, _FLOAT_DIGITS)
    down = _context(digits + _SPARE_DIGITS, decimal.ROUND_FLOOR)
    up = _context(digits + _SPARE_DIGITS, decimal.ROUND_CEILING)
    ends_a, ends_b = ([_as_decimal(x.lower, down), _as_decimal(x.upper, up)] for x in (a, b))
    # Each of the four operations is at its least and its greatest in a corner.
    lower = min(getattr(down, operation)(x, y) for x in ends_a for y in ends_b)
    upper = max(getattr(up, operation)(x, y) for x in ends_a for y in ends_b)
    values = (_as_decimal(x.value, _context(digits + _SPARE_DIGITS)) for x in (a, b))
    near = _context(digits + _SPARE_DIGITS if in_floats else digits)
    value = getattr(near, operation)(*values)
    lower, upper = min(lower, value), max(upper, value)
    if in_floats:
        return Operand(float(value), _as_float(lower, -math.inf), _as_float(upper, math.inf))
    return Operand(value, lower, upper)


def combined(operation: Operation, a: Operand, b: Operand) -> Operand:
    if prime := a.mod or b.mod:
        return _residue(operation, a, b, prime)
    ends = [end for x in (a, b) if not x.is_exact for end in (x.lower, x.upper)]
    if not all(Decimal(end).is_finite() for end in ends):
        raise Error("arithmetic needs finite bounds; look at infinite and tight first")
    if operation == "divide" and b.lower <= 0 <= b.upper:
        raise Error("the divisor is 0, or its bounds hold 0; solve for it with exact=True")
    if not (a.is_exact and b.is_exact):
        return _enclosed(operation, a, b)
    exact = _EXACTLY[operation](Fraction(a.value), Fraction(b.value))
    return Operand(exact, exact, exact)
