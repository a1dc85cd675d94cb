"""Checks a model, a number that is claimed for it, or a user's own function."""

import html
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple, Unpack, overload

import numpy as np

from . import _core
from ._errors import Error, reworded
from ._numbers import Amount, Between, exact_number, plain_number
from ._progress import watching
from ._result import Result
from ._settings import Options, Settings, settings_of
from ._subject import Model, subject_of


class Finding(NamedTuple):
    """Something that looks wrong with a model, with a shortest path to the state, by names."""

    kind: str
    state: str
    path: list[str]
    message: str
    fatal: bool  # no answer for the model can be trusted


@dataclass(frozen=True, repr=False)
class _Report:
    ok: bool
    findings: list[Finding]
    _text: str

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return reworded(self._text).rstrip()

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"


@dataclass(frozen=True, repr=False)
class ModelCheck(_Report):
    """What `check_model` found in so many `states`. It is true if that is nothing. Print it."""

    states: int


@dataclass(frozen=True, repr=False)
class Verification(_Report):
    """What `verify` found. It is true if the model is sound and any claim is right. Print it.

    `reference` is the true value in decimal, and `exact` its fraction if that was affordable.
    """

    exact: Fraction | None
    reference: str


@dataclass(frozen=True)
class Disagreement:
    """A parameter at which a function is wrong. Print it.

    `claim` is what the function returned, `index` the place of the wrong number if it returned
    several, and `reference` the true value as text.
    """

    parameter: Any
    claim: Any
    index: int
    reference: str
    absolute_error: float
    relative_error: float
    message: str

    def __str__(self) -> str:
        return f"at {self.parameter!r} {self.message}"


def _findings(found: Iterable[Any]) -> list[Finding]:
    return [
        Finding(kind, state, path, reworded(text), fatal)
        for kind, state, path, text, fatal in found
    ]


def check_model(model: Model, **options: Unpack[Options]) -> ModelCheck:
    """Looks for the classic mistakes in up to a million states, or `max_states`."""
    settings = settings_of(options)
    job = subject_of(model).job(settings, remembers=False)
    with watching(settings.progress) as watch:
        found, states, text = _core.check_model(job, watch)
    return ModelCheck(not found, _findings(found), text, states)


def _claim(x: Amount) -> float | int | Fraction | Decimal:
    if isinstance(x, Result):
        x = x.value
    if isinstance(x, Decimal):
        return x
    plain = exact_number(x, "the claim") if isinstance(x, str) else plain_number(x, "the claim")
    return float(plain) if isinstance(plain, Between) else plain


def _job_for_value(model: Model, settings: Settings, *, remembers: bool = True) -> _core.Job:
    subject = subject_of(model)
    subject.require_value()
    return subject.job(settings, remembers=remembers)


def _verify_model(
    model: Model, claim: Amount, errors: tuple[float, float], options: dict[str, Any]
) -> Verification:
    every_state = bool(options.pop("every_state", False))
    claim = None if claim is None else _claim(claim)
    settings = settings_of(options)
    job = _job_for_value(model, settings, remembers=False)
    with watching(settings.progress) as watch:
        ok, exact, reference, found, text = _core.verify_model(
            job, claim, *errors, every_state, watch
        )
    return Verification(ok, _findings(found), text, exact, reference)


def _several(x: Any) -> list[Any]:
    is_list = isinstance(x, list | tuple) and not hasattr(x, "absorbing")
    return list(x) if is_list or (isinstance(x, np.ndarray) and x.ndim) else [x]


def _disagreement(
    parameter: Any,
    models: Any,
    claim: Any,
    errors: tuple[float, float],
    worst: bool,
    settings: Settings,
) -> Disagreement | None:
    claims = [_claim(x) for x in _several(claim)]
    jobs = [_job_for_value(model, settings) for model in _several(models)]
    with watching(settings.progress) as watch:
        wrong = _core.judge_claims(claims, jobs, settings, *errors, worst, watch)
    return None if wrong is None else Disagreement(parameter, claim, *wrong[:4], reworded(wrong[4]))


@overload
def verify(
    model: Model,
    /,
    *,
    claim: Amount = None,
    absolute: float = 0.0,
    **options: Unpack[Options],
) -> Verification: ...


@overload
def verify(
    parameters: Iterable[Any],
    /,
    model_for: Callable[[Any], Model],
    function: Callable[[Any], Any],
    *,
    worst: bool = False,
    absolute: float = 0.0,
    **options: Unpack[Options],
) -> Disagreement | None: ...


def verify(
    subject: Any,
    /,
    model_for: Callable[[Any], Model] | None = None,
    function: Callable[[Any], Any] | None = None,
    *,
    claim: Amount = None,
    worst: bool = False,
    absolute: float = 0.0,
    **options: Unpack[Options],
) -> Verification | Disagreement | None:
    """Judges your own function, or one model, against an exact or 50-digit reference.

    `verify(parameters, model_for, function)` compares `function(p)` with the value of
    `model_for(p)` for each p. It returns the first Disagreement, or under `worst` the largest, and
    None if there is none. A float must be within the relative `tolerance` (1e-9) or the `absolute`
    error, and a Fraction must be exactly right. Under `mod`, an int must be the residue. A list of
    numbers is judged against a list of models.

    `verify(model)` checks the model and solves it with every engine that applies. It returns a
    Verification, which judges a `claim` too, and under `every_state` the value of each state.
    """
    rest: dict[str, Any] = dict(options)
    errors = float(absolute), settings_of({"tolerance": rest.pop("tolerance", None)}).tolerance
    if rest.get("digits"):
        raise Error("verify chooses its own precision; leave out digits, and give a tolerance")
    if model_for is None and function is None:
        return _verify_model(subject, claim, errors, rest)
    if not callable(model_for) or not callable(function) or claim is not None:
        raise Error("write verify(parameters, model_for, function), or verify(model, claim=x)")
    settings, found, is_empty = settings_of(rest), [], True
    for parameter in subject:
        is_empty = False
        claimed, models = function(parameter), model_for(parameter)
        if wrong := _disagreement(parameter, models, claimed, errors, worst, settings):
            found.append(wrong)
            if not worst:
                break
    if is_empty:
        raise Error("there are no parameters, so nothing was verified; give at least one")
    return max(found, key=lambda wrong: wrong.relative_error, default=None)
