"""From NumPy's, SciPy's and pandas' matrices to the rows that the core takes, with no loop."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ._columns import Array
from ._errors import Error, LimitError
from ._lattice import State
from ._numbers import exact_number

_MOST_STATES = 10**9


def is_sparse(x: Any) -> bool:
    return "scipy.sparse" in sys.modules and bool(sys.modules["scipy.sparse"].issparse(x))


def is_frame(x: Any) -> bool:
    return "pandas" in sys.modules and isinstance(x, sys.modules["pandas"].DataFrame)


def is_series(x: Any) -> bool:
    return "pandas" in sys.modules and isinstance(x, sys.modules["pandas"].Series)


def as_list(items: Any) -> list[Any]:
    """From an array or a Series, with Python's own numbers in place of NumPy's."""
    listed: list[Any] = items.tolist() if hasattr(items, "tolist") else list(items)
    return listed


def as_array(x: Any, what: str) -> Array:
    try:
        array = np.asarray(np.ma.filled(x, 0))
    except ValueError as error:
        raise Error(
            f"{what} has rows of different lengths; give each an entry per state"
        ) from error
    # Beside text, NumPy would turn a float into text too, which then passes for exact.
    is_mixed = array.dtype.kind == "U" and not isinstance(x, np.ndarray)
    return np.array(x, dtype=object) if is_mixed else array


class Matrix(NamedTuple):
    """The entries of a matrix that are not 0, row by row."""

    counts: Array  # in each row
    columns: Array
    entries: Array

    @staticmethod
    def of_entries(size: int, rows: Array, columns: Array, entries: Array) -> "Matrix":
        order = np.argsort(rows, kind="stable")
        return Matrix(np.bincount(rows, minlength=size), columns[order], entries[order])

    def rows(self) -> Array:
        """That of each entry."""
        return np.repeat(np.arange(len(self.counts)), self.counts)

    def transposed(self) -> "Matrix":
        return Matrix.of_entries(len(self.counts), self.columns, self.rows(), self.entries)

    def keeping_rows(self, is_kept: Array) -> "Matrix":
        kept = np.repeat(is_kept, self.counts)
        return Matrix(np.where(is_kept, self.counts, 0), self.columns[kept], self.entries[kept])


def square_matrix(x: Any, what: str) -> Matrix:
    """Of an array, nested lists or a sparse matrix."""
    given = x if is_sparse(x) else as_array(x, what)
    shape = given.shape
    if len(shape) != 2 or shape[0] != shape[1] or shape[0] == 0:
        raise Error(
            f"{what} has the shape {shape}; give a square matrix, with a row and a column for each "
            "state. Several go to DecisionProcess, a file to load, and observed runs to Chain.fit"
        )
    if shape[0] > _MOST_STATES:
        raise LimitError(f"{what} has more than the limit of 10^9 states")
    if (
        is_sparse(x) and x.format == "coo"
    ):  # SciPy would add up repeats in a type that may be narrow
        return Matrix.of_entries(shape[0], x.row, x.col, x.data)
    if is_sparse(x):
        compressed = x.tocsr()
        count = compressed.indptr[-1]
        return Matrix(
            np.diff(compressed.indptr), compressed.indices[:count], compressed.data[:count]
        )
    rows, columns = np.nonzero(given)
    return Matrix(np.bincount(rows, minlength=shape[0]), columns, given[rows, columns])


def nested_matrix(rows: Mapping[State, Any]) -> tuple[Matrix, list[State]]:
    """Of a dict with a dict of chances for each state. Also its states."""
    if not rows or not all(isinstance(row, Mapping) for row in rows.values()):
        raise Error('a dict needs one for each state, as in {"a": {"a": "1/3", "b": "2/3"}}')
    targets = [to for row in rows.values() for to in row]
    nodes = {state: node for node, state in enumerate(dict.fromkeys([*rows, *targets]))}
    counts = np.array([len(rows.get(state, ())) for state in nodes])
    entries = as_array([chance for row in rows.values() for chance in row.values()], "the dict")
    return Matrix(counts, np.array([nodes[to] for to in targets], dtype=int), entries), list(nodes)


def entries_at(x: Any, matrix: Matrix, what: str) -> Array:
    """The entries of `x` in the places where `matrix` has its own."""
    given = x.tocsr() if is_sparse(x) else as_array(x, what)
    size = len(matrix.counts)
    if given.shape != (size, size):
        raise Error(f"{what} have the shape {given.shape}; give one of ({size}, {size})")
    if len(matrix.columns) == 0:
        return np.zeros(0)
    return np.asarray(given[matrix.rows(), matrix.columns]).ravel()


def by_state(x: Any, states: Sequence[State], what: str) -> Array:
    """A number for each state. In a dict or a Series, one that is left out has 0."""
    if not (isinstance(x, Mapping) or is_series(x)):
        array = as_array(x, what)
        if array.shape != (len(states),):
            raise Error(f"{what} have the shape {array.shape}, and there are {len(states)} states")
        return array
    listed = dict(x)
    for stray in listed.keys() - set(states):
        raise Error(f"{what} name the state {stray!r}, which has no row and no column")
    return as_array([listed.get(state, 0) for state in states], what)


def _text_of(x: Any, what: str) -> str:
    if isinstance(x, str):
        return x
    return str(x) if isinstance(x, float | np.floating) else str(exact_number(x, what))


class Figures(NamedTuple):
    """Numbers as the core reads them: an array of floats, or text."""

    items: Array | list[str]
    has_floats: bool  # that are not whole

    @staticmethod
    def of(entries: Array, what: str) -> "Figures":
        kind = entries.dtype.kind
        if kind in "OU":
            listed = entries.tolist()
            has_floats = any(isinstance(x, float | np.floating) and x % 1 != 0 for x in listed)
            return Figures([_text_of(x, what) for x in listed], has_floats)
        if kind not in "biuf":
            raise Error(f"{what} is of the type {entries.dtype}; give real numbers")
        floats = entries.astype(np.float64, copy=False)
        if not np.isfinite(floats).all():
            raise Error(f"{what} is NaN or infinite; give finite numbers")
        if kind in "iu" and np.abs(floats).max(initial=0) >= 2**53:
            return Figures(entries.astype(str).tolist(), False)
        # The first few mostly show it.
        parts = (floats[:1000], floats) if kind == "f" else ()
        return Figures(floats, any((part != np.trunc(part)).any() for part in parts))


class Rows(NamedTuple):
    """A process as the core reads it: the rows of one action for all states, then the next's."""

    source: str
    size: int
    states: Sequence[State]
    actions: Sequence[Any]
    begins: Array
    targets: Array
    chances: Array | list[str]
    row_rewards: Array | list[str] | None
    edge_rewards: Array | list[str] | None
    slack: float  # by how much each float in a row may make it miss 1


class Process(NamedTuple):
    """The same before its numbers are read. It shares no array with the user."""

    source: str
    states: Sequence[State]
    actions: Sequence[Any]
    matrix: Matrix
    row_rewards: Array | None = None
    edge_rewards: Array | None = None

    @staticmethod
    def of_actions(
        source: str,
        states: Sequence[State],
        actions: Sequence[Any],
        matrices: Sequence[Matrix],
        rewards: Sequence[tuple[Array | None, Array | None]],
    ) -> "Process":
        """`rewards` has for each action those of its rows, and those of its entries."""

        def joined(parts: Sequence[Array | None], lengths: Sequence[int]) -> Array | None:
            if all(part is None for part in parts):
                return None
            pairs = zip(parts, lengths, strict=True)
            return _concatenated([np.zeros(n, dtype=int) if x is None else x for x, n in pairs])

        matrix = Matrix(*(_concatenated(field) for field in zip(*matrices, strict=True)))
        of_rows = joined([x for x, _ in rewards], [len(states)] * len(matrices))
        of_edges = joined([x for _, x in rewards], [len(x.columns) for x in matrices])
        return Process(source, states, actions, matrix, of_rows, of_edges)

    def rows(self) -> tuple[Rows, bool, bool]:
        """Also whether some chance is a float, and whether some reward is."""
        entries = self.matrix.entries
        chances = Figures.of(entries, f"a chance in {self.source}")
        of_rows, of_edges = (
            None if x is None else Figures.of(x, "a reward")
            for x in (self.row_rewards, self.edge_rewards)
        )
        roundings = 4  # of each entry, as in a model's row
        rows = Rows(
            self.source,
            len(self.states),
            self.states,
            self.actions,
            np.concatenate([[0], np.cumsum(self.matrix.counts, dtype=np.int64)]),
            self.matrix.columns.astype(np.int32, copy=False),
            chances.items,
            of_rows and of_rows.items,
            of_edges and of_edges.items,
            roundings * float(np.finfo(entries.dtype).eps) if entries.dtype.kind == "f" else 0.0,
        )
        return rows, chances.has_floats, any(x and x.has_floats for x in (of_rows, of_edges))


def _concatenated(parts: Sequence[Array]) -> Array:
    has_text = any(part.dtype.kind == "U" for part in parts)
    return np.concatenate(parts, dtype=object if has_text else None)
