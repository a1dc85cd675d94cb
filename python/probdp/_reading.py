"""Networks from files, and from tables that are laid out as files are."""

import codecs
import dataclasses
import glob
import os
import pickle
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from . import _core
from ._columns import States
from ._errors import Error, LimitError, reworded
from ._frames import has_own_index
from ._network import Network


class Reading(NamedTuple):
    """How to read a file. The core reads these."""

    normalize: bool = False
    by_columns: bool = False
    sequences: bool = False
    encoding: str = ""
    reward: str = ""
    start: str = ""


def encoding_for_core(name: str | None) -> str:
    """The core's iconv lacks some of Python's spellings, such as latin-1 and utf-8-sig."""
    if not name:
        return ""
    try:
        return (
            codecs.lookup(name).name.removesuffix("-sig").replace("-16-", "-16").replace("_", "-")
        )
    except LookupError:
        return name


_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,17}")


def _labels(names: Sequence[str]) -> list[Any]:
    """Names that are all whole numbers become ints."""
    return list(map(int, names) if all(map(_WHOLE_NUMBER.fullmatch, names)) else names)


def _read(path: bytes, content: bytes | None, reading: Reading, recipe: Any) -> Network:
    changes: dict[str, Any] = {}
    try:
        core = _core.Network.read(path, content, reading, True)
    except Error as fault:
        if reading.reward or isinstance(fault, LimitError):
            raise
        changes["reward_fault"] = str(fault)  # which matters only to a question about rewards
    if changes:
        core = _core.Network.read(path, content, reading, False)
    names, first = core.names(), core.first_number
    states = range(first, first + core.size) if names is None else _labels(names)
    return Network(
        core=core,
        file=core,
        states=States(states, is_ordered=True),
        actions=[None, *_labels(core.action_names()[1:])],
        recipe=recipe,
        notes=tuple(map(reworded, core.notes)),
        start=core.start,
        names_start=core.names_start or bool(reading.start),
        **changes,
    )


def _stamp(path: Path) -> tuple[int, int] | None:
    """It changes when the file does."""
    if not path.is_file():
        return None
    status = path.stat()
    return status.st_size, status.st_mtime_ns


class _Files:
    """A file and those that go with it. They pickle as a dict of their contents, by name."""

    _BESIDE = re.compile(r".*\.(lab|sta|srew|trew|rew|chlab)")

    def __init__(self, path: Path) -> None:
        others = path.parent.glob(f"{glob.escape(path.stem)}*") if path.suffix == ".tra" else ()
        paths = [path, *(other for other in others if self._BESIDE.fullmatch(other.name))]
        self._stamps = {each.absolute(): _stamp(each) for each in paths}

    def __reduce__(self) -> tuple[Any, ...]:
        for path, stamp in self._stamps.items():
            if stamp is None or _stamp(path) != stamp:
                raise pickle.PicklingError(f"{path} has changed since it was loaded; load it again")
        return dict, ([(path.name, path.read_bytes()) for path in self._stamps],)


def network_in_file(path: Path, reading: Reading) -> Network:
    path.stat()  # for Python's own error if there is no such file
    recipe = network_in_copies, (_Files(path), reading)
    return _read(os.fsencode("./-" if str(path) == "-" else path), None, reading, recipe)


def network_in_copies(contents: dict[str, bytes], reading: Reading) -> Network:
    """The first of them is the one to read."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, Path(name).name) for name in contents]
        for path, content in zip(paths, contents.values(), strict=True):
            path.write_bytes(content)
        return _read(os.fsencode(paths[0]), None, reading, (network_in_copies, (contents, reading)))


def network_in_text(source: str, text: str, reading: Reading) -> Network:
    recipe = network_in_text, (source, text, reading)
    return _read(source.encode(errors="replace"), text.encode(), reading, recipe)


# What pandas calls the third column when it counts pairs, and what the core knows that as.
_HEADINGS_OF_COUNTS = {0: "count", "size": "count", "proportion": "probability"}


def network_in_frame(frame: Any, reading: Reading) -> Network:
    """For one that lists transitions, or whose rows and columns are not named alike."""
    has_index = has_own_index(frame) and (any(frame.index.names) or frame.index.dtype.kind != "i")
    has_header = list(frame.columns) != list(range(frame.shape[1])) or has_index
    is_counted = frame.shape[1] + has_index * frame.index.nlevels == 3 and has_header
    named = frame.rename(columns=_HEADINGS_OF_COUNTS) if is_counted else frame
    text = named.to_csv(index=has_index, header=has_header)
    network = network_in_text("the DataFrame", text, reading)
    whole = frame.reset_index(allow_duplicates=True)
    cells = whole.loc[:, [kind.name == "object" for kind in whole.dtypes]].to_numpy().ravel()
    objects = {str(x): x for x in [*cells, *frame.columns]}
    floats = frame.select_dtypes("floating").fillna(0)
    has_floats = bool((floats % 1 != 0).any(axis=None)) or any(
        isinstance(x, float) and x % 1 > 0 for x in cells
    )
    states = [objects.get(str(state), state) for state in network.states.by_node]
    return dataclasses.replace(
        network,
        states=States(states, is_ordered=True),
        actions=[x if x is None else objects.get(str(x), x) for x in network.actions],
        has_float_chances=has_floats,
        recipe=(network_in_frame, (frame.copy(), reading)),
    )
