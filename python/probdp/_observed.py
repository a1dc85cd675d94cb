"""A chain that is counted from observed runs."""

import collections
import dataclasses
import itertools
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ._arrays import Matrix, Process, as_list, is_frame
from ._errors import Error
from ._lattice import State
from ._network import Network, network_of


def _is_missing(x: Any) -> bool:
    is_pandas_blank = type(x).__name__ in ("NAType", "NaTType")
    return x is None or is_pandas_blank or (isinstance(x, float) and x != x)


def _runs_in(sequences: Any) -> list[list[State]]:
    if is_frame(sequences):
        raise Error(
            "Chain.fit cannot tell where the runs are in a DataFrame. For a log in order of time "
            'give frame.groupby("user")["state"], and for a run in each row frame.to_numpy()'
        )
    if isinstance(sequences, Mapping):
        sequences = list(sequences.values())
    if type(sequences).__name__ == "SeriesGroupBy":
        sequences = [run for _, run in sequences]
    if not isinstance(sequences, Iterable):
        raise Error(f"Chain.fit takes a list of runs, each a list of states, and has {sequences!r}")
    items = as_list(sequences)
    are_runs = [isinstance(x, Iterable) and not isinstance(x, str) for x in items]
    if all(are_runs):
        return list(map(as_list, items))
    if any(are_runs):
        raise Error("Chain.fit has both runs and single states; put each run in a list of its own")
    are_words = all(isinstance(x, str) for x in items) and not isinstance(sequences, str)
    if are_words and len(set(items)) == len(items):
        raise Error(
            "Chain.fit cannot tell if these strings are runs or states. For runs of letters give "
            "[list(run) for run in runs], and for one run of these states give [states]"
        )
    return [items]


def network_observed(sequences: Any) -> Network:
    runs = _runs_in(sequences)
    try:
        seen = dict.fromkeys(itertools.chain.from_iterable(runs))
    except TypeError as error:
        raise Error("a state must be hashable; use a tuple for a list") from error
    states = [state for state in seen if not _is_missing(state)]
    nodes = collections.defaultdict(lambda: -1, zip(states, itertools.count()))
    numbered = (map(nodes.__getitem__, run) for run in runs)
    steps = collections.Counter(itertools.chain.from_iterable(map(itertools.pairwise, numbered)))
    counted = np.array([(*step, count) for step, count in steps.items() if min(step) >= 0])
    if len(counted) == 0:
        raise Error("no run has a step; give Chain.fit a list of runs, each of two states or more")
    matrix = Matrix.of_entries(len(states), *counted.T)
    return network_counted(Process("the observed runs", states, (), matrix))


def network_counted(process: Process) -> Network:
    matrix = process.matrix
    totals = np.bincount(matrix.rows(), weights=matrix.entries).astype(int)
    least = int(np.where(totals > 0, totals, totals.max() + 1).argmin())
    basis = (
        f"the chances are counted from {totals.sum()} observed steps; the least observed row, "
        f"that of state {process.states[least]!r}, rests on {totals[least]} of them"
    )
    network = network_of(process, normalize=True)
    return dataclasses.replace(network, notes=(basis,), recipe=(network_counted, (process,)))
