"""What can be asked of a model."""

import dataclasses
import os
from collections.abc import Callable
from typing import Any, NamedTuple, Unpack

from ._distribution import Distribution
from ._errors import Error, note
from ._lattice import State
from ._numbers import whole_number
from ._progress import watching
from ._result import Result
from ._results import PullResult, PushResult, StateTable
from ._settings import Options, OtherOptions, settings_of
from ._solved import Solved, solve
from ._subject import Model, Recipe, subject_of, without_choices


def pull(
    model: Model,
    exact: bool = False,
    digits: int | None = None,
    mod: int | None = None,
    steps: int | None = None,
    **options: Unpack[OtherOptions],
) -> PullResult:
    """The value of a model: the mean of its rewards plus the payoff where it stops.

    It works backward from there, and so gives the value of each state too, and with choices the
    best actions. A model has these members, and docs/python.md lists the optional ones::

        class HitTheMark:
            def start(self): return 0
            def transitions(self, total, next): next.uniform(total + 1, total + 6)
            def absorbing(self, total): return total >= 10
            def payoff(self, total): return total == 10

    The answer is a float with proven bounds, unless one of the first three options is given.
    Every question takes them all.

    exact: a Fraction.
    digits: a Decimal with so many proven digits.
    mod: an int, the fraction modulo that prime.
    steps: stop after so many steps. The default is the model's `steps()`, or else no limit.
    must_stop: a run that never stops is worth an infinite amount.
    tolerance: the target for the relative width of the bounds, 1e-9 by default.
    keep_steps: keep the table of every step.
    every_state: solve every cell of the model's `space()`, reachable or not.
    action_values: keep what `action_value` needs. On by default, except for arrays and `mod`.
    negligible, value_range: for endless state spaces, the chance that may be left unexplored, and
        a pair of bounds on the value of any state.
    max_states, max_bytes, threads: limits. 0 gives the default.
    progress: True or False to show a long run's progress or not; by default it is shown in a
        terminal or a notebook. A function gets each `Progress`, and may return False to cancel.
    """
    chosen = {"exact": exact, "digits": digits, "mod": mod, "steps": steps}
    return PullResult(solve(subject_of(model), settings_of(chosen | options), "pull"))


def push(
    model: Model,
    exact: bool = False,
    digits: int | None = None,
    mod: int | None = None,
    steps: int | None = None,
    **options: Unpack[OtherOptions],
) -> PushResult:
    """The value and the chance of stopping in each state, found forward from the start.

    It takes the options of `pull`, and a model with no choices.
    """
    chosen = {"exact": exact, "digits": digits, "mod": mod, "steps": steps}
    subject, settings = without_choices(model), settings_of(chosen | options)
    solved = solve(subject, settings, "push")
    return PushResult(solved, Recipe(model, settings) if solved.is_cut_short else None)


def _value_of(solved: Solved) -> Result:
    if isinstance(solved.numbers, str):
        raise Error(solved.numbers)
    return Result(solved.numbers, solved.is_tight, solved.origin)


def paths(model: Model, **options: Unpack[Options]) -> Result:
    """The value, by listing every path: a check for tiny inputs."""
    return _value_of(solve(subject_of(model), settings_of(options), "paths"))


def variance(model: Model, **options: Unpack[Options]) -> Result:
    """The variance of the total, rewards plus payoff."""
    return _value_of(solve(without_choices(model), settings_of(options), "variance"))


def expected_visits(model: Model, **options: Unpack[Options]) -> StateTable:
    """How often the process is in each state, the first and the last included."""
    return StateTable(solve(without_choices(model), settings_of(options), "visits"), "visits")


def stationary(model: Model, **options: Unpack[Options]) -> StateTable:
    """Each state's share of the time in the long run, from the start."""
    return StateTable(solve(without_choices(model), settings_of(options), "long run"), "share")


def _distribution(heading: str, model: Model, function: Any, options: Options) -> Distribution:
    settings = settings_of(options)
    return Distribution(heading, Recipe((model, function), settings), settings)


def distribution_of(
    model: Model, function: Callable[[State], Any], **options: Unpack[Options]
) -> Distribution:
    """The distribution of `function(state)` where the process stops. Its values need an order."""
    if not callable(function):
        raise Error("distribution_of needs a function of the last state, like lambda s: s[0]")
    return _distribution("value", model, function, options)


def stopping_time(model: Model, **options: Unpack[Options]) -> Distribution:
    """The distribution of the number of steps."""
    return _distribution("steps", model, None, options)


def total_reward(model: Model, **options: Unpack[Options]) -> Distribution:
    """The distribution of the sum of the rewards, which must be whole. The payoff is left out."""
    return _distribution("rewards", model, None, options)


def count_paths(model: Model, **options: Unpack[Options]) -> Result:
    """The sum of the payoff over all paths, or with no payoff the number that are absorbed.

    Each transition with a chance above 0 is one move. The count is exact, or modulo `mod`.
    """
    settings = settings_of(options)
    settings = dataclasses.replace(settings, exact=settings.mod is None, digits=None)
    return _value_of(solve(without_choices(model), settings, "count"))


def _route(model: Model, options: Options, *, shortest: bool) -> list[State] | None:
    subject, settings = subject_of(model), settings_of(options)
    with watching(settings.progress) as watch:
        keys = subject.job(settings).route(shortest, watch)
    return None if keys is None else list(map(subject.state_of, keys))


def shortest_path(model: Model, **options: Unpack[Options]) -> list[State] | None:
    """The states on a path with the fewest steps to a goal, by any actions; None if there is none.

    A goal is where a run stops with a payoff above 0, or with no payoff any absorbing state.
    """
    return _route(model, options, shortest=True)


def find_path(model: Model, **options: Unpack[Options]) -> list[State] | None:
    """Like `shortest_path`, but any one path. It tries moves in the order they are listed."""
    return _route(model, options, shortest=False)


def distances(model: Model, **options: Unpack[Options]) -> dict[State, int]:
    """Each state that can be reached, with the fewest steps to it; nearest first."""
    subject, settings = subject_of(model), settings_of(options)
    with watching(settings.progress) as watch:
        found = subject.job(settings).distances(watch)
    return {subject.state_of(key): steps for key, steps in found.items()}


class Simulation(NamedTuple):
    """An estimate, not a proof: `low` to `high` holds the true value with about that confidence."""

    value: float
    low: float
    high: float
    confidence: float
    runs: int


def simulate(
    model: Model, *, runs: int | None = None, seed: int = 1, **options: Unpack[Options]
) -> Simulation:
    """Estimates the value from random runs: by default up to a million, or ten million steps."""
    subject, settings = without_choices(model), settings_of(options)
    if settings.is_exact or settings.digits:
        raise Error("a simulation only estimates the value; leave out exact, digits and mod")
    subject.require_value()
    count = 0 if runs is None else whole_number(runs, "runs", 1, 2**63)
    job = subject.job(settings)
    with watching(settings.progress) as watch:
        return Simulation(*job.simulate(whole_number(seed, "seed", 0, 2**64 - 1), count, watch))


def save_model(model: Model, path: str | os.PathLike[str], **options: Unpack[Options]) -> None:
    """Writes every reachable state to a .csv or .drn file, or a diagram to a .dot file."""
    settings = settings_of(options)
    with watching(settings.progress) as watch:
        notes = subject_of(model).job(settings).save(os.fsencode(path), watch)
    for message in notes:
        note(message)
