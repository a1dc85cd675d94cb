"""Finds the members of a model, and says what to write where one is wrong."""

import enum
import functools
import inspect
import operator
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from ._errors import Error
from ._lattice import Box, Space, State, coordinates, fields_of, rebuilt
from ._numbers import Amount, exact_number, whole_number

Function: TypeAlias = Callable[..., Any]
Moves: TypeAlias = tuple[tuple[tuple[int, ...], Amount], ...]

MOST_STEPS = 2**63 - 1


class Objective(enum.StrEnum):
    """What the player who moves in a state wants of the value."""

    maximize = "maximize"
    minimize = "minimize"


def maximizes(objective: Any) -> bool:
    if objective in (Objective.maximize, "max", max):
        return True
    if objective in (Objective.minimize, "min", min):
        return False
    raise Error(f'the objective is {objective!r}; give "maximize" or "minimize"')


def equally_likely(offsets: Iterable[State]) -> list[tuple[State, Fraction]]:
    """For `moves`: one move for each offset, all with the same chance."""
    listed = list(offsets)
    return [(offset, Fraction(1, len(listed))) for offset in listed]


@dataclass(frozen=True, kw_only=True)
class Trait:
    """The members of a model, each in one form. The core reads these."""

    start: Function | None
    starts: Function | None
    absorbing: Function
    transitions: Function
    is_timed: bool
    moves: Moves
    payoff: Function | None
    reward: Function | None
    reward_takes_action: bool
    keeps_edge_rewards: bool = True
    actions: Function | None
    maximizes: Function | None
    bounds: Function | None
    name: Function | None
    space: Space | None
    steps: int | None

    @property
    def describe(self) -> Function:
        return self.name or repr


# For each member, the parameters of each form that it may have, and what it is for.
_MEMBERS = {
    "start": ([""], "returns the first state"),
    "starts": (["next"], "calls next(state, chance) for each first state"),
    "absorbing": (["state"], "says whether the process stops there"),
    "transitions": (
        ["state, next", "state, step, next"],
        "calls next(state, chance) for each successor",
    ),
    "moves": ([""], "returns pairs of an offset and its chance"),
    "payoff": (["state"], "returns what is paid where the process stops"),
    "reward": (["state"], "returns what a step from that state collects"),
    "steps": ([""], "returns the step limit"),
    "space": ([""], "returns the first and the last corner of a box around the states"),
    "bounds": (["state"], "returns None, or a lower and an upper bound on the state's value"),
    "name": (["state"], "returns the state's name"),
    "actions": (["state", "state, offer"], "returns the actions that the state offers"),
    "objective": (["state"], 'returns "maximize" or "minimize"'),
}
_FORMS_WITH_CHOICES = {
    "transitions": ["state, action, next", "state, action, step, next"],
    "reward": ["state, action", "state"],
}
# Data often has these names, and leaving such a member out changes no value.
_MAY_BE_DATA = ("name", "space", "bounds", "moves")
# Leaving one of these out does change it, so a near miss of its name is an error.
_MUST_BE_SPELT_RIGHT = ("payoff", "reward", "steps", "actions")
# Of two names, by difflib's ratio: a slip of the hand, and a likeness that is worth a hint.
_MISSPELT, _ALIKE = 0.8, 0.6


class _Parameters(NamedTuple):
    """Those that a function takes by place."""

    names: tuple[str, ...]
    counts: range  # of the arguments that it can be called with


def _read_parameters(function: Function) -> _Parameters:
    any_number = 100
    try:
        parameters = inspect.signature(function).parameters.values()
    except (ValueError, TypeError):  # many built-in functions do not say
        return _Parameters((), range(any_number))
    placed = [p for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    takes_more = any(p.kind == p.VAR_POSITIONAL for p in parameters)
    required = sum(p.default is p.empty for p in placed)
    counts = range(required, any_number if takes_more else len(placed) + 1)
    return _Parameters(tuple(p.name for p in placed), counts)


_remembered_parameters = functools.lru_cache(maxsize=256)(_read_parameters)


def parameters_of(function: Function) -> _Parameters:
    if not inspect.ismethod(function):
        return _read_parameters(function)
    names, counts = _remembered_parameters(function.__func__)  # once for a class
    return _Parameters(names[1:], range(max(counts.start - 1, 0), counts.stop - 1))


@functools.lru_cache(maxsize=256)
def _names_like(member: str, names: tuple[str, ...], likeness: float) -> list[str]:
    return [name for name in names if get_close_matches(member, [name.lower()], 1, likeness)]


class _Members:
    """Those of one model."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self.has_choices = callable(getattr(model, "actions", None))
        self._others = tuple(n for n in dir(model) if n[0] != "_" and n not in _MEMBERS)

    def _forms(self, member: str) -> list[str]:
        plain = _MEMBERS[member][0]
        return _FORMS_WITH_CHOICES.get(member, plain) if self.has_choices else plain

    def wanted(self, member: str) -> str:
        parameters = ", ".join(filter(None, ["self", self._forms(member)[0]]))
        return f"`def {member}({parameters})`, which {_MEMBERS[member][1]}"

    def fail(self, fault: str) -> Error:
        return Error(f"the model {type(self._model).__name__} {fault}")

    def form_of(self, member: str, function: Function) -> str | None:
        """The shortest form that it can be called in."""
        counts = parameters_of(function).counts
        fitting = [f for f in self._forms(member) if len(f.replace(",", " ").split()) in counts]
        return min(fitting, key=len, default=None)

    def _misplaces_step(self, member: str, function: Function) -> bool:
        """Whether it would get the step as its `action`, or the action as its `step`."""
        if member not in _FORMS_WITH_CHOICES:
            return False
        places = str(self.form_of(member, function)).split(", ")
        named = dict(zip(places, parameters_of(function).names, strict=False))
        transitions = getattr(self._model, "transitions", function)
        # With no other place for the action, it must be a step of some size.
        actions_are_steps = parameters_of(transitions).names[1:-1] == ("step",)
        is_step_for_action = named.get("action") == "step" and not actions_are_steps
        return is_step_for_action or named.get("step") == "action"

    def _near_miss(self, member: str, likeness: float) -> str | None:
        for name in _names_like(member, self._others, likeness):
            function = getattr(self._model, name, None)
            if callable(function) and self.form_of(member, function) is not None:
                return name
        return None

    def find(self, member: str) -> Function | None:
        found = getattr(self._model, member, None)
        if found is None:
            is_left_out = not hasattr(self._model, member) and member in _MUST_BE_SPELT_RIGHT
            if is_left_out and (near := self._near_miss(member, _MISSPELT)):
                raise self.fail(
                    f"has {near} and no {member}. Rename it to {self.wanted(member)}; or, if it "
                    f"is only a helper, set `{member} = None` in the class"
                )
            return None
        if not callable(found):
            if member in _MAY_BE_DATA:
                return None
            raise self.fail(
                f"has {member} = {found!r}, where probdp looks for {self.wanted(member)}. "
                "Write that, and give the data another name"
            )
        if self.form_of(member, found) is None:
            shown = f"{member}{inspect.signature(found)}"
            raise self.fail(f"has {shown}; write {self.wanted(member)}")
        if self._misplaces_step(member, found):
            shown = f"{member}{inspect.signature(found)}"
            forms = " or ".join(f"`{member}(self, {form})`" for form in self._forms(member))
            lacking = "" if self.has_choices else f"; or for choices add {self.wanted('actions')}"
            raise self.fail(f"has {shown}, but arguments go by their place. Write {forms}{lacking}")
        function: Function = found
        return function

    def missing(self, member: str) -> Error:
        near = self._near_miss(member, _ALIKE)
        return self.fail(f"needs {self.wanted(member)}" + (f". Is {near} meant?" if near else ""))

    def require(self, member: str) -> Function:
        if (found := self.find(member)) is None:
            raise self.missing(member)
        return found

    def one_of(self, usual: str, other: str) -> tuple[Function | None, Function | None]:
        first, second = self.find(usual), self.find(other)
        if first is None and second is None:
            raise self.missing(usual)
        if first is not None and second is not None:
            raise self.fail(f"has both {usual} and {other}; keep one")
        return first, second


def _pair_from(member: str, given: Any, parts: str) -> tuple[Any, Any]:
    if not isinstance(given, tuple | list) or len(given) != 2:
        raise Error(f"{member} gives {given!r}; return a pair, ({parts})")
    return given[0], given[1]


def _listed_moves(moves: Function) -> Moves:
    given = moves()
    pairs = given.items() if isinstance(given, Mapping) else given
    listed = [_pair_from("moves()", pair, "offset, chance") for pair in pairs]
    if not listed:
        raise Error("moves() gives no move; list pairs of an offset and its chance")
    return tuple((coordinates(offset, "an offset of moves()"), p) for offset, p in listed)


def _transitions_by(moves: Moves) -> Function:
    def transitions(state: State, next: Function) -> None:
        kind, fields = type(state), fields_of(state)
        for offset, chance in moves:
            if len(offset) != len(fields):
                raise Error(f"moves() has the offset {offset}, which does not fit {state!r}")
            next(rebuilt(kind, map(operator.add, fields, offset)), chance)

    return transitions


def _offering(actions: Function) -> Function:
    """For `actions(self, state)`, which returns or yields them."""

    def offer_each(state: State, offer: Function) -> None:
        listed = actions(state)
        for action in () if listed is None else listed:
            offer(action)

    return offer_each


def _exact_bounds(bounds: Function) -> Function:
    def exact_bounds(state: State) -> tuple[Fraction, ...] | None:
        if (given := bounds(state)) is None:
            return None
        ends = _pair_from("bounds()", given, "lower, upper")
        return tuple(exact_number(end, "an end of bounds()") for end in ends)

    return exact_bounds


def _choices_of(members: _Members) -> tuple[Function | None, Function | None]:
    actions = members.find("actions")
    if actions is None:
        if members.find("objective") is not None:
            raise members.missing("actions")
        return None, None
    objective = members.require("objective")
    if members.form_of("actions", actions) == "state":
        actions = _offering(actions)
    return actions, lambda state: maximizes(objective(state))


def trait_of(model: Any) -> Trait:
    if isinstance(model, type) and inspect.isfunction(getattr(model, "absorbing", None)):
        raise Error(f"{model.__name__} is a class; make a model of it, as in {model.__name__}()")
    members = _Members(model)
    start, starts = members.one_of("start", "starts")
    actions, maximizing = _choices_of(members)
    transitions, moves = members.one_of("transitions", "moves")
    if transitions is None and actions is not None:
        raise members.missing("transitions")
    if inspect.isgeneratorfunction(transitions):
        raise members.fail(f"yields its transitions; write {members.wanted('transitions')}")
    listed = _listed_moves(moves) if moves else ()
    reward, steps = members.find("reward"), members.find("steps")
    space, bounds = members.find("space"), members.find("bounds")
    limit = steps() if steps else None
    return Trait(
        start=start,
        starts=starts,
        absorbing=members.require("absorbing"),
        transitions=transitions or _transitions_by(listed),
        is_timed=bool(transitions and "step" in str(members.form_of("transitions", transitions))),
        moves=listed,
        payoff=members.find("payoff"),
        reward=reward,
        reward_takes_action=bool(actions and reward and 2 in parameters_of(reward).counts),
        actions=actions,
        maximizes=maximizing,
        bounds=_exact_bounds(bounds) if bounds else None,
        name=members.find("name"),
        space=Space(Box(*_pair_from("space()", space(), "first, last"))) if space else None,
        steps=None if limit is None else whole_number(limit, "steps()", 0, MOST_STEPS),
    )
