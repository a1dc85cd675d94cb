"""The numbers that users give, and those that they get."""

import math
import numbers
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ._errors import Error

# A float, a Fraction, a Decimal or an int. The options of a solve say which, and a type cannot.
Answer: TypeAlias = Any
# A chance, a payoff or a reward: any of those, text such as "0.6%", or a result.
Amount: TypeAlias = Any


@dataclass(frozen=True)
class Between:
    """A number that follows from floating point, and so is refused by exact modes."""

    lower: Fraction
    upper: Fraction

    def __float__(self) -> float:
        return float((self.lower + self.upper) / 2)


class _LowestTerms(NamedTuple):
    numerator: int
    denominator: int


numbers.Rational.register(_LowestTerms)


def fraction_of(numerator: int, denominator: int) -> Fraction:
    """For two with no common factor. Fraction would look for one, in quadratic time."""
    parts: Any = _LowestTerms(numerator, denominator)
    return Fraction(parts)


def plain_number(x: Amount, what: str) -> float | int | Fraction | Between:
    """For any but text. `what` names it in an error."""
    if isinstance(x, np.generic | np.ndarray) and x.ndim == 0:
        x = x.item()
    if isinstance(x, int | float | Fraction | Between):
        return x
    if isinstance(x, numbers.Rational):
        return Fraction(int(x.numerator), int(x.denominator))
    if isinstance(x, Decimal):
        return Fraction(x) if x.is_finite() else math.nan
    if hasattr(x, "_as_amount"):
        return plain_number(x._as_amount(), what)
    raise Error(
        f"{what} is {x!r}, which probdp cannot take as a number; give a Fraction, a float, an int, "
        'a result, or text such as "0.6%"'
    )


def exact_number(x: Amount, what: str) -> Fraction:
    """A float counts as its binary value."""
    from . import _core  # which imports this module

    if isinstance(x, str):
        return _core.parse_fraction(x)
    plain = plain_number(x, what)
    if isinstance(plain, Between) or (isinstance(plain, float) and not math.isfinite(plain)):
        raise Error(f"{what} is {x!r}; give one finite number")
    return Fraction(plain)


def typed_number(x: Amount, what: str) -> Fraction:
    """For a number that someone typed, such as a level: 0.95 means 95/100."""
    is_decimal = isinstance(x, float | np.floating) and math.isfinite(x)
    return exact_number(str(x) if is_decimal else x, what)


def is_rounded(x: Amount) -> bool:
    """Whether it is a float that is not the decimal it shows: 0.1 is one, and 0.5 is not."""
    return isinstance(x, float | np.floating) and Fraction(float(x)) != Fraction(str(x))


def whole_number(x: Any, name: str, least: int, most: int) -> int:
    """It may be written as a float, such as 1e6."""
    is_whole = isinstance(x, numbers.Integral) or (isinstance(x, float) and x.is_integer())
    if isinstance(x, bool) or not is_whole or not least <= int(x) <= most:
        raise Error(f"{name} is {x!r}; give a whole number from {least} to {most}")
    return int(x)
