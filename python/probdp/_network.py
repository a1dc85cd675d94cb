"""The states and transitions of a chain or a decision process, and a question on them."""

import dataclasses
import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from . import _core
from ._arrays import Process, as_list, by_state, is_series
from ._columns import Array, States
from ._errors import Error, note, reworded, suggestion
from ._lattice import State
from ._numbers import exact_number, is_rounded
from ._settings import Settings

# A state, several, a mask, a function that picks them or, in a file, a label or a condition.
Names: TypeAlias = Any
Starts: TypeAlias = tuple[tuple[int, Fraction], ...]

_MOST_COMPARED = 10_000


@dataclass(frozen=True, kw_only=True)
class Network:
    core: _core.Network
    states: States
    actions: Sequence[Any]  # by their numbers in the core
    # A function and its arguments that make this again, for a pickle.
    recipe: tuple[Callable[..., "Network"], tuple[Any, ...]]
    notes: tuple[str, ...] = ()
    start: int = 0
    names_start: bool = False
    has_float_chances: bool = False
    has_float_rewards: bool = False
    # The file whose labels, numbers and conditions name states too.
    file: _core.Network | None = None
    # Why it has no rewards, if that is so.
    reward_fault: str = "there are no rewards; give rewards=, or a column named reward"
    # Set if each state offers all of these.
    common_offers: Sequence[Any] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return self.recipe

    def __deepcopy__(self, memo: Any) -> "Network":
        return self  # it never changes

    def offers(self, node: int) -> Sequence[Any]:
        """One with no name has its place, and a repeated name gains that."""
        if self.common_offers is not None:
            return self.common_offers
        named = [self.actions[number] for number in self.core.actions(node)]
        return [
            place if x is None else x if named.count(x) == 1 else f"{x}#{place}"
            for place, x in enumerate(named)
        ]

    def _reject(self, name: Any) -> Error:
        known = map(str, self.states.by_node[:_MOST_COMPARED])
        first = self.states.by_node[0]
        hint = suggestion(name, known) if isinstance(name, str) and isinstance(first, str) else ""
        return Error(f"there is no state {name!r}.{hint or f' States are named like {first!r}.'}")

    def nodes_named(self, names: Names) -> Array:
        """Each once, in order."""
        return np.unique(np.array(self._found(names), dtype=np.uint32))

    def _found(self, names: Names) -> Sequence[int] | Array:
        if names is None:
            return []
        if (node := self.states.node_of(names)) is not None:
            if self.file is None or not self.file.has_done_twins:
                return [node]
            return self.file.states_named(str(names))
        if callable(names):
            return [node for node, state in enumerate(self.states.by_node) if names(state)]
        if isinstance(names, Iterable) and not isinstance(names, str):
            return self._found_among(names)
        if self.file is None:
            raise self._reject(names)
        return self.file.states_named(str(names))

    def _found_among(self, names: Any) -> Sequence[int] | Array:
        listed = as_list(names)
        is_mask = listed and all(isinstance(name, bool | np.bool_) for name in listed)
        if is_mask and not isinstance(self.states.by_node[0], bool):
            return np.flatnonzero(by_state(names, self.states.by_node, "the truth values"))
        if isinstance(names, tuple) and isinstance(self.states.by_node[0], tuple):
            if not all(isinstance(name, tuple) for name in names):
                raise self._reject(names)
        return [node for name in listed for node in self._found(name)]

    def node_named(self, name: State) -> int:
        if (node := self.states.node_of(name)) is not None:
            return node
        if len(found := self.nodes_named(name)) != 1:
            raise Error(f"{name!r} names {len(found)} states; give one")
        return int(found[0])

    def starts_from(self, start: Any) -> tuple[Starts, bool]:
        """Also whether a chance was a rounded float. `start` is None, a state, or their chances."""
        if start is None:
            return ((self.start, Fraction(1)),), False
        if isinstance(start, list | np.ndarray):
            chances = by_state(start, self.states.by_node, "the chances of start")
            start = dict(zip(self.states.by_node, chances.tolist(), strict=True))
        if not (isinstance(start, Mapping) or is_series(start)):
            return ((self.node_named(start), Fraction(1)),), False
        given = dict(start)
        exact = [
            (self.node_named(s), exact_number(p, "a chance of start")) for s, p in given.items()
        ]
        total = sum((chance for _, chance in exact), Fraction(0))
        has_floats = any(map(is_rounded, given.values()))
        slack = len(exact) * 2**-50 if has_floats else 0
        if abs(total - 1) > slack or any(chance < 0 for _, chance in exact):
            raise Error(f"the chances of start sum to {float(total)}; each is 0 or more, and all 1")
        return tuple((node, chance / total) for node, chance in exact if chance), has_floats


def network_of(process: Process, normalize: bool) -> Network:
    rows, has_float_chances, has_float_rewards = process.rows()
    core = _core.Network.of_rows(rows, normalize)
    if core is None:  # as text, its rows get a file's rules for rounding, and its messages
        texts = process.matrix.entries.astype(str).tolist()
        core = _core.Network.of_rows(rows._replace(chances=texts), normalize)
    assert core is not None
    is_whole = process.matrix.counts.all() and core.link_count == len(rows.targets)
    return Network(
        core=core,
        states=States(process.states, is_ordered=True),
        actions=[None, *process.actions],
        recipe=(network_of, (process, normalize)),
        notes=tuple(map(reworded, core.notes)),
        has_float_chances=has_float_chances,
        has_float_rewards=has_float_rewards,
        common_offers=process.actions if is_whole else None,
    )


def network_following(network: Network, places: Array) -> Network:
    """Each state keeps only the action at its place."""
    core = network.core.following(places)
    return dataclasses.replace(network, core=core, recipe=(network_following, (network, places)))


@dataclass(frozen=True, kw_only=True, repr=False)
class Question:
    """A chain with a start and something to ask. It goes wherever a model goes."""

    network: Network
    expect: str  # "chance", "steps", "reward" or "total"
    has_target: bool
    targets: Array
    avoided: Array
    starts: Starts
    has_float_starts: bool = False
    returns: bool = False
    chooses: bool = False
    maximizes: bool | None = None  # None where the file says who chooses

    def __repr__(self) -> str:
        return f"<a model of a chain of {len(self.network.states.by_node)} states>"

    def _question(self) -> "Question":
        return self

    @property
    def has_value(self) -> bool:
        return self.has_target or self.expect != "chance"

    @functools.cached_property
    def _copied(self) -> list[int]:
        """The states that have a copy to start in, so that a run can come back to them."""
        return np.union1d(self.targets, self.avoided).tolist() if self.returns else []

    @functools.cached_property
    def states(self) -> Sequence[State]:
        """By node."""
        own = self.network.states.by_node
        return [*own, *(f"{own[node]} (start)" for node in self._copied)] if self._copied else own

    def states_of_table(self, *, is_by_start: bool) -> States:
        if not self._copied:
            return self.network.states
        if not is_by_start:
            return States(self.states, is_ordered=True)
        own = self.network.states.by_node
        by_node = [*own, *(own[node] for node in self._copied)]
        return States(by_node, is_ordered=True, hidden=self._copied)

    def idle_nodes(self) -> frozenset[int]:
        stuck = frozenset(self.network.core.absorbing_states())
        return stuck.difference(self.targets.tolist(), self.avoided.tolist())

    def fitted(self, settings: Settings) -> Settings:
        """Throws if they ask for an exact answer from floats."""
        counts_rewards = self.expect in ("reward", "total")
        has_floats = {
            "a chance": self.network.has_float_chances,
            "a chance of start": self.has_float_starts,
            "a reward": self.network.has_float_rewards and counts_rewards,
        }
        for what in (what for what, has in has_floats.items() if has and settings.is_exact):
            raise Error(
                f"{what} is a float, so it is already rounded and no exact answer follows. Give "
                'Fractions, or text such as "0.1" and "1/3"; matrix.astype(str) takes floats as '
                "they print. Or give whole counts, with normalize=True"
            )
        must_stop = settings.must_stop or self.expect in ("steps", "reward")
        return dataclasses.replace(settings, must_stop=must_stop)

    def model(self, *, loops_collect: bool) -> _core.Model:
        """A state that only loops collects its reward under a step limit or a discount."""
        model, if_stop, if_collect = self.network.core.model(self, self.chooses)
        waits = self.has_target and self.expect == "reward"
        for message in if_collect if loops_collect or waits else if_stop:
            note(message)
        return model


def question_on(
    network: Network, target: Names, avoid: Names, start: Any, expect: str | None, returns: bool
) -> Question:
    if expect not in (None, "chance", "steps", "reward", "total"):
        raise Error(f'expect is {expect!r}; give "chance", "steps", "reward" or "total"')
    if expect in ("reward", "total") and not network.core.has_rewards:
        raise Error(network.reward_fault)
    starts, has_float_starts = network.starts_from(start)
    if returns and target is None:
        if len(starts) > 1:
            raise Error("with several starts, returns=True needs a target to come back to")
        target = [network.states.by_node[starts[0][0]]]
    targets = network.nodes_named(target)
    if target is not None and len(targets) == 0:
        note("no state is a target")
    return Question(
        network=network,
        expect=expect or "chance",
        has_target=target is not None,
        targets=targets,
        avoided=network.nodes_named(avoid),
        starts=starts,
        has_float_starts=has_float_starts,
        returns=returns,
    )
