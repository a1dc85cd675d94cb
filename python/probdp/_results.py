"""Answers that have a number for each state."""

import dataclasses
import inspect
import itertools
from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, Any, Literal

from . import _plots
from ._columns import NO_ACTION, UNPROVEN_ACTION, Column, Entry, Rows, objects
from ._display import PREVIEWED_ROWS, html_table, index_of
from ._errors import Error, optional
from ._lattice import State
from ._numbers import Answer, whole_number
from ._result import PICKLE_FORMAT, Result, require_format
from ._solved import Origin, Solved, solve
from ._subject import Recipe, subject_of

if TYPE_CHECKING:
    import pandas
    from matplotlib.axes import Axes

_NO_CHOICES = "the model has no choices; give it actions(self, state)"


def bare_number(entry: Entry, what: str, with_bounds: str = "entry(state)") -> Answer:
    """`with_bounds` is the call that gives it however wide those are."""
    if entry.is_known:
        return entry.value
    if entry.value is None:
        raise Error(f"{what} has no residue modulo that prime; solve it exactly")
    raise Error(
        f"{what} is only known to lie from {entry.lower} to {entry.upper}. Take it with its "
        f"bounds from {with_bounds}. To narrow them, ask for more digits (digits=20), first in "
        "any result that the model uses, or lower negligible if it is set"
    )


class StateTable:
    """A number for each state."""

    _lists_zeros = False  # else a state with no entry has the number 0

    def __init__(self, solved: Solved, heading: str) -> None:
        self._solved, self._heading = solved, heading

    def _whole(self) -> Solved:
        return self._solved

    def _column(self, step: int | None) -> Column:
        if step is not None:
            raise Error("this table is not by step, so leave out the step")
        return self._whole().columns[0]

    def _entry(self, state: State, step: int | None) -> Entry:
        if inspect.isroutine(state) or not isinstance(state, Hashable):
            raise Error(
                f"{state!r} is no state; give one. For the chance of an event, ask "
                "pull(with_payoff(model, lambda state: ...))"
            )
        column, node = self._column(step), self._whole().states.node_of(state)
        entry = None if node is None else column.entry(node)
        if entry is not None:
            return entry
        if node is None and self._whole().states.is_ordered:
            raise Error(f"the chain has no state {state!r}")
        return self._missing_entry(column, state, step)

    def _missing_entry(self, column: Column, state: State, step: int | None) -> Entry:
        return column.unlisted()

    def _origin_of_entries(self) -> Origin:
        origin = self._whole().origin
        # A pull knows only how often its frontier is reached from the start.
        return dataclasses.replace(origin, dropped=1.0) if self._whole().has_frontier else origin

    def at(self, state: State, step: int | None = None) -> Answer:
        """The number of that state, which is proven to the tolerance; if it is not, an error.

        A step needs `keep_steps=True`.
        """
        return bare_number(self._entry(state, step), f"the number for state {state!r}")

    def entry(self, state: State, step: int | None = None) -> Result:
        """The same number as a result, with bounds of its own however wide they are."""
        return Result._of_entry(self._entry(state, step), self._origin_of_entries())

    def _listed(self, step: int | None) -> tuple[Sequence[State], Rows]:
        rows = self._column(step).rows
        if self._whole().has_frontier:
            rows = rows.at(rows.is_known)
        return self._whole().states.arranged(rows)

    def values(self, step: int | None = None) -> dict[State, Answer]:
        """Each state that has a number, with that number; in order, if states can be sorted."""
        states, rows = self._listed(step)
        if not rows.is_known.all():
            self.at(states[int(rows.is_known.argmin())], step)
        if not self._lists_zeros:
            bare_number(self._column(step).unlisted(), "the chance of each state left out")
        return dict(zip(states, rows.value.tolist(), strict=True))

    def _actions(self, rows: Rows) -> list[Any] | None:
        return None

    def table(self, step: int | None = None) -> "pandas.DataFrame":
        """A DataFrame by state: the number, its bounds unless it is exact, and any action.

        A number that its bounds leave open is NaN.
        """
        states, rows = self._listed(step)
        name, actions = self._whole().states.name, self._actions(rows)
        columns: dict[str, Any] = {} if name is None else {"name": list(map(name, states))}
        columns[self._heading] = rows.known_values()
        if not self._whole().origin.is_exact:
            columns |= {"lower": rows.lower, "upper": rows.upper}
        if actions is not None:
            columns["action"] = objects(actions)
        return optional("pandas", "a table").DataFrame(columns, index=index_of(states))

    def plot(
        self,
        ax: "Axes | None" = None,
        *,
        show: Literal["value", "action"] = "value",
        where: Callable[[State], Any] | None = None,
        step: int | None = None,
    ) -> "Axes":
        """Draws the table with matplotlib, on `ax` or on a new figure, and returns the axes.

        States that vary in one field give a line or bars, and in two a map, with the first field
        running down. `show="action"` draws the best actions, and `where(state)` picks the states
        to draw.
        """
        states, rows = self._listed(step)
        actions = self._actions(rows) if show == "action" else None
        if show != "value" and actions is None:
            raise Error(f'show is {show!r}; give "value" or, for a model with choices, "action"')
        if actions is None and self._whole().origin.mod is not None:
            raise Error("residues have no size to draw; solve with no mod")
        chart = _plots.Chart(
            states=states,
            shown=rows.known_values().tolist() if actions is None else actions,
            heading=self._heading if actions is None else "action",
            name=self._whole().states.name or str,
        )
        return _plots.draw(chart.where(where), ax, as_line=self._lists_zeros)

    def _preview(self) -> str:
        """The first rows, with no look at the rest."""
        most_probed = 100_000
        column, states = self._solved.columns[0], self._solved.states
        nodes = (n for n in range(min(len(states.by_node), most_probed)) if n not in states.hidden)
        entries = ((node, entry) for node in nodes if (entry := column.entry(node)))
        first = list(itertools.islice(entries, PREVIEWED_ROWS + 1))
        headings = ["state", self._heading, *(["action"] if self._solved.offers else [])]
        rows = [
            [
                (states.name or str)(states.by_node[node]),
                entry.value if entry.is_known else f"from {entry.lower} to {entry.upper}",
                self._solved.action_label(node, entry.action, ""),
            ][: len(headings)]
            for node, entry in first[:PREVIEWED_ROWS]
        ]
        return html_table(headings, rows, goes_on=len(first) > PREVIEWED_ROWS)

    def _repr_html_(self) -> str:
        return self._preview()

    def __repr__(self) -> str:
        return f"<StateTable: the {self._heading} of {self._solved.origin.state_count} states>"

    def __getstate__(self) -> dict[str, Any]:
        return {"format": PICKLE_FORMAT, "solved": self._solved.store(), "heading": self._heading}

    def __setstate__(self, stored: dict[str, Any]) -> None:
        require_format(stored)
        self._solved, self._heading = Solved.from_stored(stored["solved"]), stored["heading"]


class _ResultWithTable(Result, StateTable):
    def __init__(self, solved: Solved, heading: str) -> None:
        Result.__init__(self, solved.numbers, solved.is_tight, solved.origin)
        StateTable.__init__(self, solved, heading)

    def _checked_step(self, step: int) -> int:
        if self._solved.steps is None:
            raise Error("there is no step limit, so leave out the step")
        return whole_number(step, "the step", 0, self._solved.steps)

    def _kept_column(self, place: int, kept: str) -> Column:
        solved = self._whole()
        if not solved.keeps_steps:
            raise Error(f"only {kept} was kept; solve with keep_steps=True")
        return solved.columns[min(place, len(solved.columns) - 1)]

    def _repr_html_(self) -> str:
        return Result._repr_html_(self) + self._preview()

    def __getstate__(self) -> dict[str, Any]:
        return Result.__getstate__(self) | StateTable.__getstate__(self)

    def __setstate__(self, stored: dict[str, Any]) -> None:
        Result.__setstate__(self, stored)
        StateTable.__setstate__(self, stored)


class PullResult(_ResultWithTable):
    """The value, and that of starting in each state. With choices, it has the best actions too."""

    _lists_zeros = True

    def __init__(self, solved: Solved) -> None:
        super().__init__(solved, "value")

    def _column(self, step: int | None) -> Column:
        if not step:
            return self._solved.columns[0]
        return self._kept_column(self._checked_step(step), "step 0")

    def _missing_entry(self, column: Column, state: State, step: int | None) -> Entry:
        when = "" if self._solved.steps is None else f" for step {step or 0}"
        raise Error(
            f"state {state!r} was never solved{when}: no run gets there, or what is given or "
            "negligible leaves it open. Start there, list it in starts(), or give the model "
            "space() and solve with every_state=True"
        )

    def _offered(self, state: State, step: int | None) -> tuple[int, int]:
        """The node of a state that takes an action, and the place of the best."""
        if self._solved.offers is None:
            raise Error(_NO_CHOICES)
        entry, node = self._entry(state, step), self._solved.states.node_of(state)
        if entry.action == UNPROVEN_ACTION:
            bare_number(entry, f"the number for state {state!r}")
        if node is None or (entry.action == NO_ACTION and node not in self._solved.idle):
            raise Error(f"runs stop at state {state!r}, so it takes no action")
        return node, entry.action

    def action(self, state: State, step: int | None = None) -> Any:
        """An action that attains `at(state, step)`; in floating point, to within the bounds."""
        return self._solved.action_label(*self._offered(state, step), None)

    def action_value(self, state: State, action: Any, step: int | None = None) -> Result:
        """The value of taking that action once, and playing best afterwards."""
        node, best = self._offered(state, step)
        offered = list(self._solved.offers(node)) if self._solved.offers else []
        if action not in offered:
            raise Error(f"state {state!r} does not offer {action!r}, only {offered!r}")
        if best == NO_ACTION:
            return self.entry(state, step)
        entries = self._column(step).action_entries(node)
        if entries is None:
            raise Error("the values of actions were not kept; solve with action_values=True")
        if (entry := entries[offered.index(action)]) is None:
            raise Error("that action has no value: it may lead to both infinities")
        return Result._of_entry(entry, self._origin_of_entries())

    def best_actions(self, state: State, step: int | None = None) -> list[Any]:
        """All that tie for best, in the order offered. In floating point, all not proven worse."""
        if self._origin.mod is not None:
            raise Error("residues cannot show a tie; solve with exact=True")
        node, best = self._offered(state, step)[0], self.entry(state, step)
        offered = self._solved.offers(node) if self._solved.offers else []
        values = ((action, self.action_value(state, action, step)) for action in offered)
        return [action for action, x in values if x.lower <= best.upper and best.lower <= x.upper]

    def _actions(self, rows: Rows) -> list[Any] | None:
        if self._solved.offers is None:
            return None
        label = self._solved.action_label
        return [
            label(*pair, None)
            for pair in zip(rows.nodes.tolist(), rows.action.tolist(), strict=True)
        ]

    def policy(self, step: int | None = None) -> dict[State, Any]:
        """Each state that takes an action, with the best; in order, if states can be sorted."""
        if self._solved.offers is None:
            raise Error(_NO_CHOICES)
        states, rows = self._listed(step)
        if UNPROVEN_ACTION in rows.action:
            self.action(states[int(rows.action.argmin())], step)
        label, stops = self._solved.action_label, object()
        triples = zip(states, rows.nodes.tolist(), rows.action.tolist(), strict=True)
        pairs = ((state, label(node, place, stops)) for state, node, place in triples)
        return {state: action for state, action in pairs if action is not stops}


class PushResult(_ResultWithTable):
    """The value, and the chance of stopping in each state: absorbed, or at the step limit."""

    def __init__(self, solved: Solved, recipe: Recipe | None) -> None:
        """`recipe` is for when the model's `bounds` hid where runs end."""
        super().__init__(solved, "chance")
        self._recipe = recipe

    def _whole(self) -> Solved:
        if not self._solved.is_cut_short:
            return self._solved
        if self._recipe is None:
            raise Error("bounds() hid where runs end; ask before pickling, or leave bounds() out")
        self._solved = solve(subject_of(self._recipe.parts), self._recipe.settings, "stops")
        return self._solved

    def _column(self, step: int | None) -> Column:
        if step is None or self._checked_step(step) == self._solved.steps:
            return self._whole().columns[0]
        return self._kept_column(self._checked_step(step) + 1, "the last step")

    def _preview(self) -> str:
        return "" if self._solved.is_cut_short else super()._preview()

    def chance(self, state: State, step: int | None = None) -> Answer:
        """The chance of stopping in that state.

        With a step, it is that of being there after so many steps, runs that stopped there before
        included. That needs `keep_steps=True`.
        """
        return self.at(state, step)

    def distribution(self, step: int | None = None) -> dict[State, Answer]:
        """Each state where the process can stop, with its chance."""
        return self.values(step)

    @property
    def unfinished(self) -> Answer:
        """The chance that the step limit came before absorption."""
        return bare_number(self._solved.unfinished, "the chance of the unfinished runs")

    def course(self) -> "pandas.DataFrame":
        """The chance of each state, by column, after each step. It needs `keep_steps=True`."""
        pandas = optional("pandas", "a table")
        last = self._checked_step(self._solved.steps or 0)
        by_step = [self.values(step) for step in range(last + 1)]
        states = list(dict.fromkeys(itertools.chain.from_iterable(by_step)))
        zero = self._column(None).unlisted().value
        rows = [[chances.get(state, zero) for state in states] for chances in by_step]
        return pandas.DataFrame(rows, columns=index_of(states)).rename_axis("step")

    def __getstate__(self) -> dict[str, Any]:
        recipe = self._recipe if self._solved.is_cut_short else None
        return super().__getstate__() | {"recipe": recipe and recipe.pickled()}

    def __setstate__(self, stored: dict[str, Any]) -> None:
        super().__setstate__(stored)
        self._recipe = Recipe.unpickled(stored["recipe"])
