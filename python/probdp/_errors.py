"""What probdp raises and warns of, in Python's words."""

import importlib
import inspect
import re
import warnings
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any


class Error(ValueError):
    """A model, an input or a question is wrong. The message names the cause and the remedy."""


class LimitError(Error):
    """The job is larger than a limit allows. The message says which limit."""


class Cancelled(Error):
    """The `progress` function returned False."""


class Note(UserWarning):
    """Something to know of an answer that is still right, such as that rows were rescaled."""


_EXACT_TYPES = r"Write (?:it|them) as Ratio\{(\d+), (\d+)\}(?:,| or) ([\d.]+)_p(?: or a Rational)?"

# The core words its remedies for C++ and for the command. These patterns turn them into Python.
_REWORDINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (_EXACT_TYPES, r'Write it as Fraction(\1, \2) or as the text "\3"'),
        (r"Ratio\{(\d+), (\d+)\}", r"Fraction(\1, \2)"),
        (r"Bounds\{lower, upper\}", "(lower, upper)"),
        (r"give steps\(\) or Options::steps", "give steps=. If that is an action, add actions()"),
        (r"Options::steps", "steps="),
        (r"fit an int\b", "fit in 32 bits"),
        (r"(payoff|reward)\(State\)", r"\1(self, state)"),
        (r"\bthe State\b", "the state"),
        (r"a Proven or a result", "a result"),
        (r"\bProven (chance|number|reward)", r"inexact \1"),
        (r"\b(in|use|is) Rational\b", r"\1 exact fractions (exact=True)"),
        (r"in a wider type(, such as long double)?", "with more digits (digits=30)"),
        (r"in Modular<P>", "with mod="),
        (r"\bBigFloat, proven", "high precision, proven"),
        (
            r"load it in Python, and write it .*",
            "load it with NumPy or SciPy, and give it to Chain",
        ),
        (r"--expect steps", "the expected steps"),
        (r"--by-columns", "by_columns=True"),
        (r"(?<!\S)--(normalize|sequences)\b", r"\1=True"),
        (r"(?<!\S)--(start|reward|encoding|steps|discount)\b", r"\1="),
        (r"A=0\.3,B=0\.7", '{"A": "0.3", "B": "0.7"}'),
    ]
]


def reworded(message: str) -> str:
    for pattern, replacement in _REWORDINGS:
        message = pattern.sub(replacement, message)
    return message


def note(message: str) -> None:
    """Warns at the line of the caller's own code."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(reworded(message), Note, stacklevel=level)


def suggestion(wrong: str, known: Iterable[str]) -> str:
    """A question to end a message with, if one of `known` is spelt much like `wrong`."""
    close = get_close_matches(wrong, list(known), n=1)
    return f" Did you mean {close[0]!r}?" if close else ""


def optional(module: str, purpose: str) -> Any:
    """Imports a package that probdp can do without until now."""
    package = module.partition(".")[0]
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"probdp needs {package} for {purpose}; run: pip install {package}", name=package
        ) from error
