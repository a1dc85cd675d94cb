"""Networks from the arguments of Chain and DecisionProcess."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from . import _frames
from ._arrays import (
    Matrix,
    Process,
    as_array,
    as_list,
    by_state,
    entries_at,
    is_frame,
    is_series,
    is_sparse,
    nested_matrix,
    square_matrix,
)
from ._columns import Array
from ._errors import Error
from ._lattice import State
from ._network import Network, network_of
from ._reading import Reading, network_in_frame

_REWARDS = "the rewards"


def _labels(given: Iterable[Any] | None, count: int, what: str) -> Sequence[Any]:
    if given is None:
        return range(count)
    labels = as_list(given)
    if len(labels) != count or len(set(labels)) != count:
        raise Error(f"there are {count} {what}; give as many different names as {what}=")
    return labels


def _matrices_in(
    given: Sequence[Any], states: Any, what: str
) -> tuple[list[Matrix], Sequence[Any]]:
    """Also their states."""
    if states is not None and any(is_frame(x) or isinstance(x, Mapping) for x in given):
        raise Error("a DataFrame or a dict names its own states; leave out states=")
    if len(given) == 1 and isinstance(given[0], Mapping):
        matrix, named = nested_matrix(given[0])
        return [matrix], named
    if not any(map(is_frame, given)):
        matrices = [square_matrix(x, what) for x in given]
        if len({len(matrix.counts) for matrix in matrices}) > 1:
            raise Error(
                "the matrices of the actions differ in size; give each a row for each state"
            )
        return matrices, _labels(states, len(matrices[0].counts), "states")
    frames = [_frames.as_matrix(x) if is_frame(x) else None for x in given]
    if any(frame is None for frame in frames):
        raise Error("give each action a DataFrame whose index and columns name the states, or none")
    named = _frames.states_in(frames)
    return [_frames.matrix_of(frame, named, what) for frame in frames], named


def _rewards_of(
    given: Any, matrix: Matrix, states: Sequence[State]
) -> tuple[Array | None, Array | None]:
    """Those of the rows of one action, or else those of its entries."""
    if given is None:
        return None, None
    if is_frame(given):
        given = _frames.dense_matrix_of(given, states, _REWARDS)
    is_by_name = isinstance(given, Mapping) or is_series(given)
    if not is_by_name and (is_sparse(given) or as_array(given, _REWARDS).ndim == 2):
        return None, entries_at(given, matrix, _REWARDS)
    return by_state(given, states, _REWARDS), None


def _table_network(frame: Any, reading: Reading, **others: Any) -> Network:
    for name in (name for name, x in others.items() if x is not None):
        raise Error(f"this DataFrame is read as a table, with columns for all; leave out {name}=")
    return network_in_frame(frame, reading)


def chain_network(matrix: Any, rewards: Any, states: Any, reading: Reading) -> Network:
    if is_series(matrix) and matrix.index.nlevels == 2:  # as value_counts() gives
        matrix = matrix.rename_axis(["from", "to"]).reset_index(name="probability")
    if is_frame(matrix) and not _frames.is_matrix(matrix):
        return _table_network(matrix, reading, rewards=rewards, states=states)
    (rows,), states = _matrices_in([matrix], states, "the matrix")
    collected = _rewards_of(rewards, rows, states)
    if reading.by_columns:
        of_edges = collected[1]
        if of_edges is not None:
            collected = None, rows._replace(entries=of_edges).transposed().entries
        rows = rows.transposed()
    process = Process.of_actions("the matrix", states, (), [rows], [collected])
    return network_of(process, reading.normalize)


def _is_table(x: Any) -> bool:
    return is_sparse(x) or is_frame(x)


def _rewards_by_action(rewards: Any, actions: Sequence[Any], size: int) -> list[Any]:
    """From the shapes (S,), (S, A) and (A, S, S), or from names."""
    if rewards is None or is_series(rewards):
        return [rewards] * len(actions)
    if is_frame(rewards) or isinstance(rewards, Mapping):
        if set(rewards) != set(actions):
            raise Error(
                f"the rewards are for {list(rewards)}; give them for each of {list(actions)}"
            )
        is_blank_zero = is_frame(rewards)
        return [rewards[x].fillna(0) if is_blank_zero else rewards[x] for x in actions]
    if is_sparse(rewards):
        rewards = rewards.toarray()
    elif isinstance(rewards, Iterable) and _is_table(next(iter(rewards), None)):
        tables = list(rewards)
        if len(tables) == len(actions):
            return tables
        raise Error(f"there are rewards for {len(tables)} actions, of {len(actions)}")
    array = as_array(rewards, _REWARDS)
    if array.ndim == 1 and array.dtype == object and len(array) and np.ndim(array[0]) == 2:
        array = np.stack(list(array))
    shapes = (size,), (size, len(actions)), (len(actions), size, size)
    if array.shape not in shapes:
        raise Error(f"the rewards have the shape {array.shape}; give one of {shapes}")
    return (
        [array] * len(actions) if array.ndim == 1 else list(array.T if array.ndim == 2 else array)
    )


def _less_barred_rows(matrix: Matrix, of_rows: Array | None) -> tuple[Matrix, Array | None]:
    """A reward of -inf says that a state does not offer that action."""
    if of_rows is None or of_rows.dtype.kind != "f" or of_rows.min() > -np.inf:
        return matrix, of_rows
    is_offered = ~np.isneginf(of_rows)
    return matrix.keeping_rows(is_offered), np.where(is_offered, of_rows, 0)


def process_network(
    transitions: Any, rewards: Any, states: Any, actions: Any, reading: Reading
) -> Network:
    if is_frame(transitions):
        return _table_network(transitions, reading, rewards=rewards, states=states, actions=actions)
    if isinstance(transitions, Mapping):
        actions, transitions = transitions.keys(), list(transitions.values())
    is_by_action = isinstance(transitions, Iterable) and not is_sparse(transitions)
    given = list(transitions) if is_by_action else []
    if not given:
        raise Error("give the transitions as a matrix for each action, in the shape (A, S, S)")
    actions = _labels(actions, len(given), "actions")
    matrices, states = _matrices_in(
        given, states, "the matrix of an action, in the shape (A, S, S),"
    )
    collected = []
    for i, own in enumerate(_rewards_by_action(rewards, actions, len(states))):
        of_rows, of_edges = _rewards_of(own, matrices[i], states)
        matrices[i], of_rows = _less_barred_rows(matrices[i], of_rows)
        collected.append((of_rows, of_edges))
    process = Process.of_actions("the process", states, actions, matrices, collected)
    return network_of(process, reading.normalize)
