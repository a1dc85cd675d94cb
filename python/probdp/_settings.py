"""The options of a solve."""

import dataclasses
import numbers
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypedDict

from ._errors import Error, suggestion
from ._numbers import Amount, exact_number, whole_number
from ._progress import Progress
from ._trait import MOST_STEPS


class OtherOptions(TypedDict, total=False):
    """The options besides the type of the answer and the step limit. See `pull`."""

    must_stop: bool
    tolerance: float
    threads: int
    max_states: int
    max_bytes: int
    keep_steps: bool
    every_state: bool
    action_values: bool | None
    negligible: float
    value_range: tuple[Amount, Amount] | None
    progress: bool | Callable[[Progress], bool | None] | None


class Options(OtherOptions, total=False):
    """All the options. See `pull`."""

    exact: bool
    digits: int | None
    mod: int | None
    steps: int | None


@dataclass(frozen=True)
class Settings:
    """Options that have been checked, with their defaults. The core reads these."""

    exact: bool = False
    digits: int | None = None
    mod: int | None = None
    steps: int | None = None
    must_stop: bool = False
    tolerance: float = 1e-9
    threads: int = 0
    max_states: int = 0
    max_bytes: int = 0
    keep_steps: bool = False
    every_state: bool = False
    action_values: bool | None = None
    negligible: float = 0.0
    value_range: tuple[Fraction, Fraction] | None = None
    progress: bool | Callable[[Progress], bool | None] | None = None

    @property
    def is_exact(self) -> bool:
        return self.exact or self.mod is not None


_NAMES = tuple(field.name for field in dataclasses.fields(Settings))
_ELSEWHERE = {
    "discount": " Ask with_discount(model, factor).",
    "given": " Ask given(model, event).",
    "start": " Take at(state) of the result, or change the model's start().",
}
_WHOLE_RANGES = {
    "digits": (1, 100_000),
    "mod": (2, 2**64 - 1),
    "steps": (0, MOST_STEPS),
    "threads": (0, 4096),
    "max_states": (0, 2**64 - 1),
    "max_bytes": (0, 2**64 - 1),
}


def _checked(name: str, given: Any) -> Any:
    if name in _WHOLE_RANGES:
        return whole_number(given, name, *_WHOLE_RANGES[name])
    if name in ("tolerance", "negligible"):
        return float(given if isinstance(given, numbers.Real) else exact_number(given, name))
    if name == "value_range":
        if not isinstance(given, tuple | list) or len(given) != 2:
            raise Error(f"value_range is {given!r}; give a pair, such as (0, 1)")
        return tuple(exact_number(end, "an end of value_range") for end in given)
    if name == "progress" and callable(given):
        return given
    if given not in (True, False):
        raise Error(f"{name} is {given!r}; give True or False")
    return bool(given)


def settings_of(options: Mapping[str, Any]) -> Settings:
    for name in options.keys() - _NAMES:
        hint = _ELSEWHERE.get(name) or suggestion(name, _NAMES)
        raise TypeError(f"probdp has no option {name!r} here.{hint}")
    given = {name: _checked(name, x) for name, x in options.items() if x is not None}
    types = [name for name in ("exact", "digits", "mod") if given.get(name)]
    if len(types) > 1:
        raise Error(f"{' and '.join(types)} ask for different types of answer; give one of them")
    return Settings(**given)
