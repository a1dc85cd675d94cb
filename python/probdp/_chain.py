"""A chain that is given as a matrix or as a table."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias, Unpack

import numpy as np

from . import _adapters
from ._columns import Array, Column, States, objects
from ._display import index_of
from ._errors import Error, note, optional
from ._inputs import chain_network
from ._lattice import State
from ._network import Names, Network, Question, question_on
from ._numbers import Amount
from ._observed import network_observed
from ._reading import Reading
from ._results import PullResult
from ._settings import Options, settings_of
from ._solved import Solved, solve
from ._subject import Model, subject_of

if TYPE_CHECKING:
    import pandas

Expect: TypeAlias = Literal["chance", "steps", "reward", "total"]


class Asking(Options, total=False):
    """The options of a question to a chain. See `Chain.model` and `pull`."""

    avoid: Names
    given: Names
    discount: Amount
    returns: bool
    start: Any


def _spread(column: Column, states: States, absent: Any) -> Array:
    """A number for each state of a chain, in order. `absent` is for one with no entry."""
    rows = column.rows
    if not rows.is_known.all():
        note("some numbers could not be proven within the limits, and are NaN")
    spread = np.full(len(states.by_node), absent, dtype=rows.value.dtype)
    spread[rows.nodes] = rows.known_values()
    own = len(spread) - len(states.hidden)
    spread[list(states.hidden)] = spread[own:]
    return spread[:own]


class Tabled:
    """What a chain and a decision process share."""

    _network: Network

    def _take(self, network: Network, *, warns: bool = True) -> Self:
        self._network = network
        for message in network.notes if warns else ():
            note(message)
        return self

    @property
    def states(self) -> Sequence[State]:
        """In the order of every table."""
        states = self._network.states.by_node
        return states if isinstance(states, range) else list(states)

    @property
    def notes(self) -> list[str]:
        """What reading it did that you should know, such as rescaling rounded rows."""
        return list(self._network.notes)

    def table(self, *, exact: bool = False) -> "pandas.DataFrame":
        """A DataFrame with a row for each transition: from, any action, to, probability, reward."""
        network = self._network
        origins, places, targets, chances, rewards = network.core.transitions(exact)
        columns: dict[str, Any] = {"from": network.states.at(origins)}
        if not isinstance(self, Chain):
            pairs = zip(origins.tolist(), places.tolist(), strict=True)
            columns["action"] = [network.offers(node)[place] for node, place in pairs]
        columns |= {"to": network.states.at(targets), "probability": chances}
        return optional("pandas", "a table").DataFrame(
            columns | ({"reward": rewards} if rewards else {})
        )

    def _adapted(self, question: Question, given: Names, discount: Amount) -> Model:
        model: Model = question
        if given is not None:
            nodes = self._network.nodes_named(given)
            states = frozenset(self._network.states.at(nodes))
            model = _adapters.given(model, states.__contains__)
        return model if discount is None else _adapters.with_discount(model, discount)

    def __repr__(self) -> str:
        most_shown = 6
        states = self._network.states.by_node
        shown = [*map(repr, states[:most_shown]), *(["..."] if len(states) > most_shown else [])]
        return f"<{type(self).__name__} of {len(states):,} states: {', '.join(shown)}>"


class Chain(Tabled):
    """A Markov chain, from a square matrix whose row i has the chances from state i.

    The matrix is a NumPy array, nested lists or dicts, a SciPy sparse matrix or a DataFrame. That
    may be labelled by state, or list transitions in columns named from, to and probability. Entries
    are floats, ints, Fractions or text such as "1/3". A state with no way out stops the run.

    rewards: what a step collects, for each state or as a matrix.
    states: their names, in place of 0, 1 and so on.
    normalize: divide each row by its sum, as counts need.
    by_columns: each column, not each row, has the chances from one state.

    A question gives a Series with the answer from every state, each proven to the tolerance. With
    `start=`, it gives a result with bounds. Each takes the options of `Chain.model` and of `pull`.
    """

    def __init__(
        self,
        matrix: Any,
        rewards: Any = None,
        *,
        states: Iterable[State] | None = None,
        normalize: bool = False,
        by_columns: bool = False,
    ) -> None:
        reading = Reading(normalize=normalize, by_columns=by_columns)
        self._take(chain_network(matrix, rewards, states, reading))
        if self._network.core.has_choices:
            raise Error("the table has actions to choose from; give it to DecisionProcess")

    @classmethod
    def fit(cls, sequences: Iterable[Any]) -> Self:
        """Counts the steps in observed runs: a list, a dict or a groupby of them, or one by itself.

        The chance of a step is its count over that of all steps from its state. None and NaN stand
        for a state that was not observed. The bounds say nothing of the error of the sample, so
        `notes` has the count behind the least observed row.
        """
        return cls.__new__(cls)._take(network_observed(sequences), warns=False)

    def _question(self) -> Question:
        return question_on(self._network, None, None, None, None, False)

    def model(
        self,
        target: Names = None,
        *,
        expect: Expect | None = None,
        avoid: Names = None,
        given: Names = None,
        discount: Amount = None,
        returns: bool = False,
        start: Any = None,
    ) -> Model:
        """The chain as a model, for `variance`, `stopping_time`, `push` and any other question.

        target: a state, a list of them, a mask or a function that picks them. It stops the run.
        expect: the value. "chance" is that of reaching the target. "steps" and "reward" are totals
            until then, and infinite if a run may never get there. Under "total", such a run keeps
            the rewards that it has collected.
        avoid: these stop the run too, and are no target.
        given: only the runs that end in these count.
        discount: what comes after t steps counts `discount ** t`.
        returns: the start counts as a target only when the run comes back to it. With no `target`,
            it is the target.
        start: a state, or a dict of their chances. The default is the first, or a file's own.
        """
        question = question_on(self._network, target, avoid, start, expect, returns)
        return self._adapted(question, given, discount)

    def _ask(self, expect: Expect, target: Names, asking: Asking) -> Any:
        options: dict[str, Any] = dict(asking)
        parts = {name: options.pop(name, None) for name in ("avoid", "given", "discount", "start")}
        returns, is_for_all = options.pop("returns", False), parts["start"] is None
        if target is None and (is_for_all if returns else expect == "chance"):
            raise Error(
                "give a target; or with returns=True, a start to come back to. "
                "passage_times(returns=True) has the return time of every state"
            )
        if is_for_all and parts["given"] is not None:  # it must be possible from the start
            parts["start"] = self._anywhere()
        model = self.model(target, expect=expect, returns=returns, **parts)
        solved = solve(subject_of(model), settings_of({"every_state": True} | options), "pull")
        return self._series(solved, expect, math.nan) if is_for_all else PullResult(solved)

    def _anywhere(self) -> dict[State, Fraction]:
        states = self._network.states.by_node
        return dict.fromkeys(states, Fraction(1, len(states)))

    def _index(self, name: str = "state") -> Any:
        return index_of(self._network.states.by_node, name)

    def _series(self, solved: Solved, name: str, absent: Any = None) -> "pandas.Series":
        column = solved.columns[0]
        spread = _spread(
            column, solved.states, column.unlisted().value if absent is None else absent
        )
        return optional("pandas", "a table").Series(spread, index=self._index(), name=name)

    def chance(self, target: Names = None, **asking: Unpack[Asking]) -> Any:
        """The chance of reaching the target; with `steps=`, within so many."""
        return self._ask("chance", target, asking)

    def expected_steps(self, target: Names = None, **asking: Unpack[Asking]) -> Any:
        """The steps until the target, or until the chain stops. Infinite if it may never."""
        return self._ask("steps", target, asking)

    def expected_reward(self, target: Names = None, **asking: Unpack[Asking]) -> Any:
        """The sum of the rewards until the target, or until the chain stops.

        A run that never reaches a target counts as infinite, unless `must_stop=False`.
        """
        must_stop = asking.get("must_stop", target is not None or asking.get("returns", False))
        return self._ask("reward" if must_stop else "total", target, asking)

    def absorption(self, **options: Unpack[Options]) -> "pandas.DataFrame":
        """The chance of ending in each absorbing state, by column, from each start, by row."""
        ends = self._network.states.at(np.array(self._network.core.absorbing_states(), dtype=int))
        if not ends:
            raise Error("no state is absorbing; ask for stationary() or closed_classes()")
        asking: Any = options
        by_end = [self.chance([end], **asking).to_numpy() for end in ends]
        index, columns = self._index(), index_of(ends, "end")
        return optional("pandas", "a table").DataFrame(np.array(by_end).T, index, columns)

    def _pushed(self, question: str, name: str, start: Any, options: Options) -> "pandas.Series":
        solved = solve(subject_of(self.model(start=start)), settings_of(options), question)
        return self._series(solved, name)

    def distribution(self, *, start: Any = None, **options: Unpack[Options]) -> "pandas.Series":
        """The chance of each state where the chain ends; with `steps=`, where it is by then."""
        if options.get("steps") is None and not self._network.core.absorbing_states():
            raise Error(
                "no state is absorbing, so no run ends; give steps=, or ask for stationary()"
            )
        return self._pushed("stops", "chance", start, options)

    def expected_visits(self, *, start: Any = None, **options: Unpack[Options]) -> "pandas.Series":
        """How often the chain is in each state, the first and the last included."""
        return self._pushed("visits", "visits", start, options)

    def stationary(self, *, start: Any = None, **options: Unpack[Options]) -> "pandas.Series":
        """Each state's share of the time in the long run, for periodic chains too.

        With several closed classes that depends on the start.
        """
        if start is None and not self._network.names_start:
            if (count := len(self._network.core.closed_classes())) > 1:
                note(
                    f"the chain has {count} closed classes, so its long run depends on the start. "
                    f"This is from {self._network.states.by_node[0]!r}; give start= to choose"
                )
        return self._pushed("long run", "share", start, options)

    def closed_classes(self) -> list[list[State]]:
        """The sets of states that a run never leaves, and keeps visiting all of."""
        states = self._network.states.by_node
        return [[states[node] for node in nodes] for nodes in self._network.core.closed_classes()]

    def passage_times(
        self, *, returns: bool = False, **options: Unpack[Options]
    ) -> "pandas.DataFrame":
        """The expected steps from each state, by row, to each, by column; all from one factoring.

        They are infinite where a run may never get there. The diagonal is 0, or under `returns`
        the steps until a run is back.
        """
        settings = settings_of(options)
        if settings.steps is not None:
            raise Error("passage times have no step limit; leave out steps")
        solved = solve(subject_of(self.model(start=self._anywhere())), settings, "passage times")
        times = np.array([_spread(column, solved.states, math.nan) for column in solved.columns]).T
        if not returns:
            np.fill_diagonal(times, solved.columns[0].unlisted().value)
        return optional("pandas", "a table").DataFrame(
            times, self._index("from"), self._index("to")
        )

    def matrix(self, *, exact: bool = False) -> "pandas.DataFrame":
        """The chances as a square DataFrame, with each row divided by its sum."""
        origins, _, targets, chances, _ = self._network.core.transitions(exact)
        size, zero = len(self._network.states.by_node), Fraction(0) if exact else 0.0
        cells = np.full((size, size), zero)
        np.add.at(cells, (origins, targets), objects(chances) if exact else chances)
        stopping = np.setdiff1d(np.arange(size), origins)
        cells[stopping, stopping] = zero + 1
        return optional("pandas", "a table").DataFrame(
            cells, self._index("from"), self._index("to")
        )
