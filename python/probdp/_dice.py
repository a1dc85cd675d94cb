"""Dice and cards, for `next.draw`."""

import functools
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any, Generic, TypeAlias, TypeVar

from . import _core
from ._errors import Error
from ._lattice import is_integer
from ._numbers import Amount, Between, whole_number

Key = TypeVar("Key")
Pairs: TypeAlias = tuple[tuple[Any, Amount], ...]

_LARGEST = 2**31 - 1
# Models ask for the same few tables from every state.
_remembered = functools.lru_cache(maxsize=256, typed=True)


class _Table(Mapping[Key, Any], Generic[Key]):
    """Chances by outcome. One that follows from a float is shown as a float."""

    def __init__(self, pairs: Pairs) -> None:
        self._pairs = pairs  # the core draws from these

    @functools.cached_property
    def _chances(self) -> dict[Key, Any]:
        return {key: float(p) if isinstance(p, Between) else p for key, p in self._pairs}

    def __getitem__(self, key: Key) -> Any:
        return self._chances[key]

    def __iter__(self) -> Iterator[Key]:
        return iter(self._chances)

    def __len__(self) -> int:
        return len(self._pairs)

    def __repr__(self) -> str:
        listed = ", ".join(f"{key}: {chance}" for key, chance in self._chances.items())
        return f"{type(self).__name__}({{{listed}}})"

    def map(self, function: Callable[[Key], "int | Outcomes"]) -> "Outcomes":
        """Each outcome k becomes `function(k)`: an int, or more Outcomes that are drawn afresh."""
        places = [(place, chance) for place, (_, chance) in enumerate(self._pairs)]
        return Outcomes(_core.mixture(places, [_pairs_of(function(k)) for k, _ in self._pairs]))


class Outcomes(_Table[int]):
    """Whole numbers with exact chances, read like a dict.

    `a + b` and `a - b` are of two independent draws, even if both are the same table. Either side
    may be an int.
    """

    def __add__(self, other: "int | Outcomes") -> "Outcomes":
        return Outcomes(_core.sum_of_outcomes(self._pairs, _pairs_of(other)))

    __radd__ = __add__

    def mean(self) -> Any:
        """A Fraction, or a float if the chances follow from one."""
        return sum(value * chance for value, chance in self.items())

    def chance(self, value: int) -> Any:
        """As `table[value]`, but 0 for one that cannot come."""
        return self.get(value, Fraction(0))

    def at_most(self, value: int) -> Any:
        """P(X <= value)."""
        return sum((chance for k, chance in self.items() if k <= value), Fraction(0))

    def at_least(self, value: int) -> Any:
        """P(X >= value)."""
        return sum((chance for k, chance in self.items() if k >= value), Fraction(0))

    def __neg__(self) -> "Outcomes":
        return self.map(operator.neg)

    def __sub__(self, other: "int | Outcomes") -> "Outcomes":
        return self + -Outcomes(_pairs_of(other))

    def __rsub__(self, other: int) -> "Outcomes":
        return -self + other


class Rolls(_Table[tuple[int, ...]]):
    """Each sorted roll of some dice, as a tuple, with its chance."""


def _outcome(value: Any) -> int:
    if not is_integer(value):
        raise Error(
            f"an outcome is {value!r}; Outcomes hold ints. For others, give next.draw a dict"
        )
    return int(value)


def _pairs_of(x: Any) -> Pairs:
    return x._pairs if isinstance(x, Outcomes) else ((_outcome(x), 1),)


def _counts(**counts: int) -> list[int]:
    return [whole_number(count, name, 0, _LARGEST) for name, count in counts.items()]


def outcomes(chances: Mapping[int, Amount] | Iterable[tuple[int, Amount]]) -> Outcomes:
    """A table of your own, from a dict or from pairs. Repeats add up, and the sum must be 1."""
    pairs = chances.items() if isinstance(chances, Mapping) else chances
    return Outcomes(_core.outcomes([(_outcome(value), chance) for value, chance in pairs]))


@_remembered
def dice(count: int, faces: int) -> Outcomes:
    """The sum of `count` dice, each showing 1 to `faces`."""
    return Outcomes(_core.dice(*_counts(count=count, faces=faces)))


@_remembered
def keep_highest(count: int, faces: int, kept: int) -> Outcomes:
    """The sum of the `kept` highest of `count` dice."""
    return Outcomes(_core.keep_highest(*_counts(count=count, faces=faces, kept=kept)))


@_remembered
def keep_lowest(count: int, faces: int, kept: int) -> Outcomes:
    """The sum of the `kept` lowest of `count` dice."""
    return Outcomes(_core.keep_lowest(*_counts(count=count, faces=faces, kept=kept)))


@_remembered
def rolls(count: int, faces: int) -> Rolls:
    """For a rule that looks at the dice themselves: each sorted roll of `count` dice."""
    return Rolls(_core.rolls(*_counts(count=count, faces=faces)))


@_remembered
def binomial(trials: int, chance: Amount) -> Outcomes:
    """The successes in so many independent trials."""
    return Outcomes(_core.binomial(_counts(trials=trials)[0], chance))


@_remembered
def hypergeometric(cards: int, marked: int, drawn: int) -> Outcomes:
    """The marked cards in a hand of `drawn`, dealt from a deck of `cards` of which `marked` are."""
    return Outcomes(_core.hypergeometric(*_counts(cards=cards, marked=marked, drawn=drawn)))
