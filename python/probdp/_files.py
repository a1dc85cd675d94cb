"""Chains and decision processes from files."""

import functools
import itertools
import os
import unicodedata
import zipfile
from contextlib import closing
from pathlib import Path

import numpy as np

from ._chain import Chain
from ._decision_process import DecisionProcess
from ._errors import Error, note, optional
from ._inputs import chain_network, process_network
from ._network import Network
from ._reading import Reading, encoding_for_core, network_in_file, network_in_text


def _require_values(path: Path, sheet: str) -> None:
    """pandas would give a blank for an error, and for a formula that was never worked out."""
    opened = functools.partial(
        optional("openpyxl", "a workbook").load_workbook, path, read_only=True
    )
    with closing(opened(data_only=True)) as values, closing(opened()) as formulas:
        cells = (itertools.chain.from_iterable(book[sheet].rows) for book in (values, formulas))
        for shown, typed in zip(*cells, strict=True):
            is_unworked = typed.data_type == "f" and shown.data_type == "n" and shown.value is None
            if shown.data_type == "e" or is_unworked:
                raise Error(
                    f"{path}, sheet {sheet!r}: cell {typed.coordinate} has no value, but "
                    f"{shown.value or typed.value}; mend it in a spreadsheet program, and save it"
                )


def _network_in_workbook(path: Path, sheet: str | int | None, reading: Reading) -> Network:
    """A sheet is laid out by the same rules as a CSV file."""
    pandas = optional("pandas", "a workbook")
    optional("openpyxl", "a workbook")
    try:
        with pandas.ExcelFile(path, engine="openpyxl") as book:
            names = book.sheet_names
            name = names[sheet or 0] if (sheet or 0) in range(len(names)) else sheet
            if name not in names:
                raise Error(f"{path} has no sheet {sheet!r}; give sheet= one of {names}")
            cells = pandas.read_excel(book, name, header=None, dtype=object, na_filter=False)
        _require_values(path, str(name))
    except (zipfile.BadZipFile, KeyError, SyntaxError) as error:
        raise Error(f"{path} is not a whole workbook; save it again, or as CSV") from error
    if sheet is None and len(names) > 1:
        note(f"{path} has {len(names)} sheets, and {name!r} is read; give sheet= to choose")
    text = unicodedata.normalize("NFC", cells.to_csv(header=False, index=False))
    return network_in_text(f"{path}, sheet {name!r}", text, reading)


def _network_in_array(path: Path, reading: Reading) -> Network:
    try:
        with path.open("rb") as file:
            array = np.lib.format.read_array(file, allow_pickle=False)
    except (ValueError, EOFError) as error:
        raise Error(f"{path} is not a whole array of numbers; write it with numpy.save") from error
    if reading.sequences or reading.reward or reading.start:
        raise Error(
            f"{path} is read as chances alone. Give start= to a question, and for rewards or "
            "observed runs give numpy.load(path) to Chain or to Chain.fit"
        )
    if array.ndim != 3:
        return chain_network(array, None, None, reading)
    matrices = array.swapaxes(1, 2) if reading.by_columns else array
    return process_network(matrices, None, None, None, reading)


def load(
    path: str | os.PathLike[str],
    *,
    normalize: bool = False,
    by_columns: bool = False,
    sequences: bool = False,
    encoding: str | None = None,
    reward: str | None = None,
    start: str | int | None = None,
    sheet: str | int | None = None,
) -> Chain | DecisionProcess:
    """Reads a Chain from a file, or a DecisionProcess if it has actions to choose from.

    It reads tables, JSON, MatrixMarket, observed runs, PRISM's and Storm's files, .xlsx and .npy.
    The numbers of all but the last are read exactly. Labels and conditions in a file name states.

    normalize: divide each row by its sum, as counts need.
    by_columns: each column, not each row, has the chances from one state.
    sequences: each line is one observed run.
    encoding: for text that is not UTF-8, UTF-16 or Windows-1252.
    reward: the reward structure or column, if there are several.
    start: the state that questions start in, in place of the file's own.
    sheet: the name or the place of a workbook's sheet, in place of the first.
    """
    file, first = Path(path), "" if start is None else str(start)
    names = (unicodedata.normalize("NFC", name) for name in (reward or "", first))
    reading = Reading(normalize, by_columns, sequences, encoding_for_core(encoding), *names)
    if file.suffix.lower() in (".xlsx", ".xlsm"):
        network = _network_in_workbook(file, sheet, reading)
    elif sheet is not None:
        raise Error(f"{file} is no .xlsx workbook; leave out sheet")
    elif file.suffix.lower() == ".npy":
        network = _network_in_array(file, reading)
    else:
        network = network_in_file(file, reading)
    if network.core.has_choices:
        return DecisionProcess.__new__(DecisionProcess)._take(network)
    return Chain.__new__(Chain)._take(network)
