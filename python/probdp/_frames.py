"""DataFrames whose index and columns name states."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from . import _core
from ._arrays import Matrix
from ._columns import Array
from ._errors import Error, note, optional
from ._lattice import State


def has_own_index(frame: Any) -> bool:
    """False of the index that pandas makes up."""
    pandas = optional("pandas", "a DataFrame")
    return not (isinstance(frame.index, pandas.RangeIndex) and frame.index.name is None)


def _labels_of(frame: Any) -> tuple[Any, Any]:
    """Those of its rows and of its columns. read_csv leaves headings as text, which is undone."""
    rows, columns = frame.index.to_flat_index(), frame.columns.to_flat_index()
    if set(columns) & set(rows):
        return rows, columns
    by_text = {str(label): label for label in rows}
    are_numbers = rows.dtype.kind == "i" and all(str(x).lstrip("-").isdecimal() for x in columns)
    return rows, columns.map(lambda x: int(x) if are_numbers else by_text.get(str(x), x))


def is_matrix(frame: Any) -> bool:
    """Whether it is a cross table, or its rows and its columns name some of the same states."""
    if frame.columns.name is not None and frame.index.name is not None:
        return True
    rows, columns = map(set, _labels_of(frame))
    return bool(rows & columns) and (has_own_index(frame) or rows <= columns)


def _less_totals(frame: Any) -> Any:
    """Without a last row or column such as `All`, unless it is both and its numbers are no sums."""
    row, column = frame.index[-1], frame.columns[-1]
    has_row = _core.is_total(str(row)) and row not in frame.columns[:-1]
    has_column = _core.is_total(str(column)) and column not in frame.index[:-1]
    if has_row and has_column:
        cells = frame.apply(optional("pandas", "a DataFrame").to_numeric, errors="coerce").fillna(0)
        has_row = has_column = np.allclose(cells.iloc[:, -1], cells.iloc[:, :-1].sum(axis=1))
    if has_row or has_column:
        note(f"{column if has_column else row!r} is taken for totals, and left out")
    return frame.iloc[: -1 if has_row else None, : -1 if has_column else None]


def as_matrix(frame: Any) -> Any | None:
    """With its columns named as its rows are. None unless it is a matrix."""
    if not is_matrix(frame):
        return None
    if frame.empty:
        raise Error("the DataFrame is empty; give it a row and a column for each state")
    frame = _less_totals(frame)
    rows, columns = _labels_of(frame)
    for labels in (rows, columns):
        if not labels.is_unique:
            raise Error(f"the DataFrame has {labels[labels.duplicated()][0]!r} twice; keep one")
    only_rows, only_columns = set(rows) - set(columns), set(columns) - set(rows)
    if only_rows and only_columns:
        note(
            f"{min(only_rows, key=str)!r} has a row and no column, and "
            f"{min(only_columns, key=str)!r} a column and no row; they are taken as two states"
        )
    return frame.set_axis(rows, axis=0).set_axis(columns, axis=1)


def states_in(frames: Iterable[Any]) -> list[State]:
    return list(dict.fromkeys(x for frame in frames for x in [*frame.index, *frame.columns]))


def _places(labels: Any, states: Sequence[State], what: str) -> Array:
    index = optional("pandas", "a DataFrame").Index(states, dtype=object, tupleize_cols=False)
    places: Array = index.get_indexer(labels.to_flat_index().astype(object))
    if (places < 0).any():
        raise Error(f"{what} name {labels[places < 0][0]!r}, which is no state")
    return places


def cells_of(frame: Any) -> Array:
    """A blank is 0."""
    cells: Array = frame.to_numpy()
    is_blank = frame.isna().to_numpy()
    return np.where(is_blank, 0, cells) if is_blank.any() else cells


def matrix_of(frame: Any, states: Sequence[State], what: str) -> Matrix:
    cells = cells_of(frame)
    rows, columns = np.nonzero(cells)
    return Matrix.of_entries(
        len(states),
        _places(frame.index, states, what)[rows],
        _places(frame.columns, states, what)[columns],
        cells[rows, columns],
    )


def dense_matrix_of(frame: Any, states: Sequence[State], what: str) -> Array:
    labelled = as_matrix(frame)
    matrix = matrix_of(frame if labelled is None else labelled, states, what)
    dense = np.zeros((len(states), len(states)), dtype=matrix.entries.dtype)
    dense[matrix.rows(), matrix.columns] = matrix.entries
    return dense
