"""A number with its proof."""

import dataclasses
import functools
import math
from fractions import Fraction
from typing import Any

from ._arithmetic import Operand, Operation, combined, operand_of
from ._columns import Entry
from ._display import html_table, number_text
from ._errors import Error
from ._numbers import Answer, Between, whole_number
from ._solved import Origin

# Of the plain types that a pickled result holds.
PICKLE_FORMAT = 1


def require_format(stored: dict[str, Any]) -> None:
    if stored["format"] > PICKLE_FORMAT:
        raise Error("this was pickled by a later probdp; upgrade to read it")


@functools.total_ordering
class Result:
    """An answer, with bounds that hold the true value.

    The value is a float; or a Fraction under `exact=True`, a Decimal under `digits=`, and an int
    under `mod=`. A result can be a chance, a payoff or a reward of another model, whose bounds
    then cover its own. `+`, `-`, `*`, `/` and `**` give another result, with bounds that still
    hold.
    """

    def __init__(
        self, numbers: tuple[Answer, Answer, Answer] | str, is_tight: bool, origin: Origin
    ) -> None:
        self._numbers, self._is_tight, self._origin = numbers, is_tight, origin

    @staticmethod
    def _of_entry(entry: Entry, origin: Origin) -> "Result":
        return Result((entry.value, entry.lower, entry.upper), entry.is_tight, origin)

    def _number(self, place: int) -> Answer:
        if isinstance(self._numbers, str):
            raise Error(self._numbers)
        return self._numbers[place]

    @property
    def value(self) -> Answer:
        """The answer. An infinite one is `math.inf` or `-math.inf`, in every mode."""
        return self._number(0)

    @property
    def lower(self) -> Answer:
        """The true value is at least this, rounding included. None for a residue."""
        return self._number(1)

    @property
    def upper(self) -> Answer:
        """The true value is at most this, rounding included. None for a residue."""
        return self._number(2)

    @property
    def tight(self) -> bool:
        """Whether the bounds meet the tolerance. Always true of an exact answer."""
        return self._is_tight

    @property
    def infinite(self) -> int:
        """-1 or +1 if the true value is infinite, and else 0."""
        return int(self.lower == math.inf) - int(self.upper == -math.inf)

    @property
    def dropped(self) -> float:
        """At most the chance that `negligible` left unexplored."""
        return self._origin.dropped

    @property
    def method(self) -> str:
        """The method that ran, in words for people."""
        return self._origin.method

    @property
    def states(self) -> int:
        """How many states it ran on."""
        return self._origin.state_count

    def _as_amount(self) -> Fraction | Between:
        if self._origin.mod is not None:
            raise Error("a residue cannot go into another model; solve for it with exact=True")
        if self.lower == -math.inf or self.upper == math.inf:
            raise Error(f"the result {self} is not finite, so it cannot go into another model")
        if isinstance(self.value, Fraction):
            return self.value
        return Between(Fraction(self.lower), Fraction(self.upper))

    def _combined(self, operation: Operation, a: Any, b: Any) -> "Result":
        """One of the two is this result."""
        operands = [x._operand() if isinstance(x, Result) else operand_of(x) for x in (a, b)]
        if operands[0] is None or operands[1] is None:
            return NotImplemented  # type: ignore[no-any-return]
        x = combined(operation, operands[0], operands[1])
        origin = Origin(
            method="arithmetic on results",
            state_count=self.states,
            dropped=max(each.dropped for each in (a, b) if isinstance(each, Result)),
            is_exact=x.is_exact,
            mod=x.mod,
        )
        return Result((x.value, x.lower, x.upper), x.is_tight, origin)

    def _operand(self) -> Operand:
        return Operand(self.value, self.lower, self.upper, self._origin.mod)

    def __add__(self, other: Any) -> "Result":
        return self._combined("add", self, other)

    def __radd__(self, other: Any) -> "Result":
        return self._combined("add", other, self)

    def __sub__(self, other: Any) -> "Result":
        return self._combined("subtract", self, other)

    def __rsub__(self, other: Any) -> "Result":
        return self._combined("subtract", other, self)

    def __mul__(self, other: Any) -> "Result":
        return self._combined("multiply", self, other)

    def __rmul__(self, other: Any) -> "Result":
        return self._combined("multiply", other, self)

    def __truediv__(self, other: Any) -> "Result":
        return self._combined("divide", self, other)

    def __rtruediv__(self, other: Any) -> "Result":
        return self._combined("divide", other, self)

    def __neg__(self) -> "Result":
        return 0 - self

    def __pow__(self, exponent: int) -> "Result":
        exponent = whole_number(exponent, "the exponent of a result", 0, 2**63)
        if exponent <= 1:
            return self if exponent == 1 else self * 0 + 1
        root = self ** (exponent // 2)
        return root * root * self ** (exponent % 2)

    def __float__(self) -> float:
        if self._origin.mod is not None:
            raise TypeError("a residue has no size, and so is no float; take result.value")
        return float(self.value)

    def __round__(self, digits: int | None = None) -> Answer:
        return round(self.value, digits)

    def __format__(self, specification: str) -> str:
        if not specification:
            return str(self)
        return format(
            float(self) if isinstance(self.value, Fraction) else self.value, specification
        )

    def __eq__(self, other: object) -> bool:
        """Results compare by their values."""
        if isinstance(self._numbers, str):
            return self is other
        return bool(other == self.value)

    def __lt__(self, other: Any) -> bool:
        if self._origin.mod is not None:
            raise TypeError("residues have no order; solve with no mod")
        return bool(other > self.value)

    def __hash__(self) -> int:
        return id(self) if isinstance(self._numbers, str) else hash(self.value)

    def _has_bounds(self) -> bool:
        return bool(self.lower != self.upper)

    def __str__(self) -> str:
        if isinstance(self._numbers, str):
            return "no value"
        if not self._has_bounds():
            return number_text(self.value)
        return f"{self.value} in [{self.lower}, {self.upper}]{'' if self.tight else ', not tight'}"

    def __repr__(self) -> str:
        modulo = "" if self._origin.mod is None else f" modulo {self._origin.mod}"
        return f"<{type(self).__name__}: {self}{modulo}>"

    def _repr_html_(self) -> str:
        rows: list[tuple[str, Any]] = []
        if not isinstance(self._numbers, str):
            rows.append(("value", self.value))
            if self._has_bounds():
                verdict = "proven" if self.tight else "proven, but not tight"
                rows.append((verdict, f"from {self.lower} to {self.upper}"))
        if self._origin.mod is not None:
            rows.append(("modulo", self._origin.mod))
        return html_table([], [*rows, ("method", f"{self.method}, on {self.states:,} states")])

    def __getstate__(self) -> dict[str, Any]:
        origin = dataclasses.astuple(self._origin)
        return {"format": PICKLE_FORMAT, "result": (self._numbers, self._is_tight, origin)}

    def __setstate__(self, stored: dict[str, Any]) -> None:
        require_format(stored)
        self._numbers, self._is_tight, origin = stored["result"]
        self._origin = Origin(*origin)

    def __deepcopy__(self, memo: Any) -> "Result":
        return self  # it never changes
