"""Answers as text, as HTML and as pandas has them."""

import html
from collections.abc import Iterable, Sequence
from decimal import MAX_EMAX, MIN_EMIN, Context
from fractions import Fraction
from typing import Any

import numpy as np

from ._errors import optional
from ._lattice import State, field_names, fields_of
from ._numbers import Answer

PREVIEWED_ROWS = 8
# Python refuses to print an int of over 4300 digits, and no one reads 1000.
_MOST_PRINTED_BITS = 3322


def number_text(x: Answer) -> str:
    if not isinstance(x, Fraction):
        return str(x)
    if max(x.numerator.bit_length(), x.denominator.bit_length()) <= _MOST_PRINTED_BITS:
        return str(x)
    context = Context(prec=40, Emin=MIN_EMIN, Emax=MAX_EMAX)
    kept_bits = 128
    power = x.numerator.bit_length() - x.denominator.bit_length() - kept_bits
    leading = (x.numerator << max(-power, 0)) // (x.denominator << max(power, 0))
    return f"about {context.multiply(leading, context.power(2, power)):.20g} (a long fraction)"


def html_table(
    headings: Sequence[str], rows: Iterable[Sequence[Any]], *, goes_on: bool = False
) -> str:
    def line(tag: str, cells: Sequence[Any]) -> str:
        texts = (html.escape(number_text(cell)) for cell in cells)
        return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in texts) + "</tr>"

    head = f"<thead>{line('th', headings)}</thead>" if headings else ""
    body = "".join(line("td", row) for row in rows)
    more = line("td", ["…"] * len(headings)) if goes_on else ""
    # Jupyter would set what stands between two dollar signs as a formula.
    classes = "tex2jax_ignore mathjax_ignore"
    return f'<table class="{classes}">{head}<tbody>{body}{more}</tbody></table>'


def index_of(states: Sequence[State], name: str = "state") -> Any:
    """Tuples and dataclasses of one shape get a level for each field."""
    pandas = optional("pandas", "a table")
    if isinstance(states, range):
        return pandas.RangeIndex(states, name=name)
    first = states[0] if states else None
    width = len(fields_of(first))
    if width > 1 and all(type(s) is type(first) and len(fields_of(s)) == width for s in states):
        return pandas.MultiIndex.from_tuples(map(fields_of, states), names=field_names(first))
    is_plain = isinstance(first, str | int | np.integer) and len(set(map(type, states))) == 1
    return pandas.Index(states, dtype=None if is_plain else object, name=name, tupleize_cols=False)
