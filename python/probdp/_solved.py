"""One solve, and all that it found."""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._columns import NO_ACTION, Column, Entry, States, StoredColumn
from ._network import Question
from ._numbers import Answer
from ._progress import watching
from ._settings import Settings
from ._subject import NO_VALUE_OF_CHAIN, Subject

_NO_VALUE = (
    "the model has no payoff and no reward, so it has no value. Give it `def payoff(self, state)` "
    "or `def reward(self, state)`, or ask with_payoff(model, f) or expected_steps(model)"
)


@dataclass(frozen=True)
class Origin:
    """What every number of a solve shares."""

    method: str
    state_count: int
    dropped: float
    is_exact: bool
    mod: int | None


@dataclass(frozen=True, kw_only=True)
class Solved:
    origin: Origin
    # The value and its bounds, or else why there is none.
    numbers: tuple[Answer, Answer, Answer] | str
    is_tight: bool
    steps: int | None
    keeps_steps: bool
    has_frontier: bool
    is_cut_short: bool
    unfinished: Entry
    columns: Sequence[Column]
    states: States
    # The actions of a node. None with no choices.
    offers: Callable[[int], Sequence[Any]] | None
    # Nodes where runs stop only because no action leads out, so that any of them is best.
    idle: frozenset[int]

    def action_label(self, node: int, place: int, otherwise: Any) -> Any:
        """The action at that place among those of a node; `otherwise` if it takes none."""
        if self.offers is None or (place < 0 and node not in self.idle):
            return otherwise
        offered = self.offers(node)
        return offered[max(place, 0)] if offered else otherwise

    def store(self) -> dict[str, Any]:
        """In plain types."""
        stored = {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}
        rows = [column.rows for column in self.columns]
        listed = np.unique(np.concatenate([x.nodes for x in rows])).tolist() if rows else []
        deciding = self.idle.union(*(x.nodes[x.action != NO_ACTION].tolist() for x in rows))
        return stored | {
            "origin": dataclasses.astuple(self.origin),
            "unfinished": tuple(self.unfinished),
            "columns": [column.store() for column in self.columns],
            "states": self.states.store(listed),
            "offers": self.offers and {node: self.offers(node) for node in deciding},
        }

    @staticmethod
    def from_stored(stored: dict[str, Any]) -> "Solved":
        offers = stored["offers"]
        changed: dict[str, Any] = {
            "origin": Origin(*stored["origin"]),
            "unfinished": Entry(*stored["unfinished"]),
            "columns": [StoredColumn(column) for column in stored["columns"]],
            "states": States.from_stored(stored["states"]),
            "offers": None if offers is None else offers.__getitem__,
        }
        return Solved(**(stored | changed))


def solve(subject: Subject, settings: Settings, question: str) -> Solved:
    """`question` is one that the core's `solve` knows."""
    process = subject.process
    weighs_actions = settings.action_values
    if weighs_actions is None:  # it takes a pass, which counts beside arrays, and fractions
        weighs_actions = not isinstance(process, Question) and settings.mod is None
    weighs_actions = weighs_actions and subject.has_choices and question == "pull"
    job = subject.job(settings)
    with watching(settings.progress) as watch:
        found = job.solve(question, weighs_actions, watch)

    numbers, offers, idle = found["numbers"] or _NO_VALUE, None, frozenset[int]()
    if isinstance(process, Question):
        states = process.states_of_table(is_by_start=question == "pull")
        numbers = numbers if process.has_value or question == "count" else NO_VALUE_OF_CHAIN
        if process.chooses:
            offers, idle = process.network.offers, process.idle_nodes()
    else:
        states = States(
            found["states"], is_ordered=False, hidden=[found["sink"]], name=process.name
        )
        offers = found["offers"].__getitem__ if subject.has_choices else None
    return Solved(
        origin=Origin(
            found["method"], found["state_count"], found["dropped"], settings.is_exact, settings.mod
        ),
        numbers=numbers,
        is_tight=found["tight"],
        steps=found["steps"],
        keeps_steps=found["keeps_steps"],
        has_frontier=found["has_frontier"],
        is_cut_short=found["is_cut_short"],
        unfinished=Entry(*found["unfinished"]),
        columns=[Column(column) for column in found["columns"]],
        states=states,
        offers=offers,
        idle=idle,
    )
