"""What a solve found for each node, whether it is still in the core or came from a pickle."""

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._lattice import State
from ._numbers import Answer

Array: TypeAlias = NDArray[Any]

# In place of the number of an action, as the core has them.
NO_ACTION = -1
UNPROVEN_ACTION = -2


class Entry(NamedTuple):
    value: Answer
    lower: Answer
    upper: Answer
    is_known: bool  # well enough to be given with no bounds
    is_tight: bool
    action: int = NO_ACTION  # its place among those offered


class Rows(NamedTuple):
    """The entries of a column, field by field, in the order of their nodes."""

    nodes: Array
    value: Array
    lower: Array
    upper: Array
    is_known: Array
    is_tight: Array
    action: Array

    def at(self, places: Array) -> "Rows":
        return Rows(*(field[places] for field in self))

    def known_values(self) -> Array:
        """With NaN for one whose bounds leave it open."""
        return self.value if self.is_known.all() else np.where(self.is_known, self.value, np.nan)


def objects(items: Iterable[Any]) -> Array:
    """An array of one axis, even if the items are tuples."""
    return np.fromiter(items, dtype=object)


class Column:
    def __init__(self, solved: _core.Column) -> None:
        self._solved = solved

    def entry(self, node: int) -> Entry | None:
        found = self._solved.entry(node)
        return None if found is None else Entry(*found)

    def unlisted(self) -> Entry:
        """That of any state that a push does not list."""
        return Entry(*self._solved.unlisted())

    def action_entries(self, node: int) -> list[Entry | None] | None:
        """None if they were not kept, and for an action that has no value."""
        found = self._solved.action_entries(node)
        return None if found is None else [None if x is None else Entry(*x) for x in found]

    @functools.cached_property
    def rows(self) -> Rows:
        nodes, *numbers, is_known, is_tight, action = self._solved.rows()
        value, lower, upper = (x if isinstance(x, np.ndarray) else objects(x) for x in numbers)
        flags = np.asarray(is_known, dtype=bool), np.asarray(is_tight, dtype=bool)
        return Rows(nodes, value, lower, upper, *flags, np.asarray(action, dtype=np.int32))

    def store(self) -> dict[str, Any]:
        """In plain types, for StoredColumn."""
        deciding = self.rows.nodes[self.rows.action != NO_ACTION].tolist()
        weighed = {}
        if deciding and self.action_entries(deciding[0]) is not None:
            weighed = {
                node: [x and tuple(x) for x in self.action_entries(node) or ()] for node in deciding
            }
        return {"rows": tuple(self.rows), "unlisted": tuple(self.unlisted()), "actions": weighed}


class StoredColumn(Column):
    def __init__(self, stored: dict[str, Any]) -> None:
        self.rows = Rows(*stored["rows"])
        self._unlisted = Entry(*stored["unlisted"])
        self._weighed = stored["actions"]

    def entry(self, node: int) -> Entry | None:
        nodes = self.rows.nodes
        place = int(nodes.searchsorted(nodes.dtype.type(node)))
        if place == len(nodes) or nodes[place] != node:
            return None
        return Entry(*(field.item(place) for field in self.rows[1:]))

    def unlisted(self) -> Entry:
        return self._unlisted

    def action_entries(self, node: int) -> list[Entry | None] | None:
        found = self._weighed.get(node)
        return None if found is None else [None if x is None else Entry(*x) for x in found]


class States:
    """The states that nodes stand for."""

    def __init__(
        self,
        by_node: Sequence[State],
        *,
        is_ordered: bool,
        hidden: Sequence[int] = (),
        name: Callable[[State], Any] | None = None,
    ) -> None:
        """Unless it `is_ordered`, a table sorts its states. No table lists the `hidden` nodes."""
        self.by_node, self.is_ordered, self.hidden, self.name = by_node, is_ordered, hidden, name

    @functools.cached_property
    def _nodes(self) -> dict[State, int]:
        return {state: node for node, state in enumerate(self.by_node) if node not in self._skipped}

    @functools.cached_property
    def _skipped(self) -> frozenset[int]:
        return frozenset(self.hidden)

    def node_of(self, state: State) -> int | None:
        if isinstance(self.by_node, range) and isinstance(state, int | np.integer):
            return self.by_node.index(int(state)) if int(state) in self.by_node else None
        try:
            return self._nodes.get(state)
        except TypeError:  # it cannot be hashed, so it is no state
            return None

    def at(self, nodes: Array) -> Sequence[State]:
        return list(map(self.by_node.__getitem__, nodes.tolist()))

    def arranged(self, rows: Rows) -> tuple[Sequence[State], Rows]:
        """Those that a table lists, in its order."""
        if len(self.hidden):
            rows = rows.at(~np.isin(rows.nodes, self.hidden))
        if self.is_ordered and len(self.hidden):
            # Each of the last nodes stands in for one of those.
            own = np.concatenate([np.arange(len(self.by_node) - len(self.hidden)), self.hidden])
            rows = rows.at(np.argsort(own[rows.nodes]))
        if self.is_ordered and len(rows.nodes) == len(self.by_node):
            return self.by_node, rows
        states = self.at(rows.nodes)
        if self.is_ordered:
            return states, rows
        try:
            order = sorted(range(len(states)), key=states.__getitem__)
        except TypeError:  # they have no order, and keep that in which they were met
            return states, rows
        return [states[i] for i in order], rows.at(np.array(order, dtype=np.intp))

    def store(self, listed: Iterable[int]) -> dict[str, Any]:
        """In plain types. `listed` are the nodes whose names a table may need."""
        name = self.name
        names = name and {self.by_node[node]: name(self.by_node[node]) for node in listed}
        return {
            "by_node": self.by_node,
            "is_ordered": self.is_ordered,
            "hidden": list(self.hidden),
            "names": names,
        }

    @staticmethod
    def from_stored(stored: dict[str, Any]) -> "States":
        names = stored["names"]
        return States(
            stored["by_node"],
            is_ordered=stored["is_ordered"],
            hidden=stored["hidden"],
            name=None if names is None else names.get,
        )
