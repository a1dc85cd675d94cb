"""Draws a table with matplotlib, in the form that its states call for."""

import collections
import dataclasses
import itertools
import math
import numbers
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ._errors import Error, optional
from ._lattice import State, field_names, fields_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_BARS = 40  # of states that have only names
_MOST_SEPARATE_BARS = 200  # along an axis; more are drawn as one shape
_MOST_CELLS = 4_000_000


def _as_text(x: Any) -> str:
    """matplotlib would set what stands between two dollar signs as a formula."""
    return str(x).replace("$", r"\$")


@dataclass(frozen=True)
class Chart:
    states: Sequence[State]
    shown: Sequence[Any]  # a number for each or, under the heading "action", an action or None
    heading: str
    name: Callable[[State], Any] = str
    axis_name: str = "state"
    remark: str = ""

    @property
    def is_of_actions(self) -> bool:
        return self.heading == "action"

    def heights(self) -> Any:
        """NaN, which is not drawn, for an infinite one."""
        heights = np.array([float(x) for x in self.shown])
        return np.where(np.isfinite(heights), heights, np.nan)

    def keeping(self, kept: Sequence[Any], remark: str = "") -> "Chart":
        states, shown = (list(itertools.compress(x, kept)) for x in (self.states, self.shown))
        return dataclasses.replace(self, states=states, shown=shown, remark=remark or self.remark)

    def where(self, test: Callable[[State], Any] | None) -> "Chart":
        chart = self if test is None else self.keeping([test(state) for state in self.states])
        return chart.keeping([x is not None for x in chart.shown])

    def less_faint_tails(self) -> "Chart":
        """Without the values at either end whose bars would be too low to see."""
        faint = 1e-4  # of the highest
        if not all(isinstance(state, numbers.Real) for state in self.states):
            return self
        heights = np.nan_to_num(self.heights())
        clear = np.flatnonzero(heights >= faint * heights.max(initial=0))
        return self.keeping([clear[0] <= i <= clear[-1] for i in range(len(heights))])


@dataclass(frozen=True)
class _Axis:
    """One field of the states."""

    name: str
    values: Sequence[Any]

    @property
    def is_numeric(self) -> bool:
        return all(isinstance(value, numbers.Real) for value in self.values)

    def positions(self) -> Any:
        return np.array([float(value) for value in self.values])


def _axes_of(chart: Chart) -> list[_Axis] | None:
    """The fields that vary. None if the states differ in shape."""
    fields = [fields_of(state) for state in chart.states]
    width = len(fields[0])
    if width == 0 or any(len(each) != width for each in fields):
        return None
    plain = [chart.axis_name] if width == 1 else [f"{chart.axis_name}[{i}]" for i in range(width)]
    names = field_names(chart.states[0]) or plain
    axes = [
        _Axis(name, column) for name, column in zip(names, zip(*fields, strict=True), strict=True)
    ]
    return [axis for axis in axes if len(set(axis.values)) > 1] or axes[-1:]


def _slice(chart: Chart, axes: list[_Axis]) -> Chart:
    """Fixes all but the two fields with the most values, where that leaves the most states."""
    fixed = sorted(axes, key=lambda axis: len(set(axis.values)))[:-2]
    keys = list(zip(*(axis.values for axis in fixed), strict=True))
    chosen = collections.Counter(keys).most_common(1)[0][0]
    remark = ", ".join(f"{axis.name} = {x}" for axis, x in zip(fixed, chosen, strict=True))
    return chart.keeping([key == chosen for key in keys], f"where {remark}")


def _action_numbers(chart: Chart) -> tuple[list[str], list[int]]:
    names = [_as_text(action) for action in chart.shown]
    distinct = dict(zip(names, chart.shown, strict=True))
    are_numbers = all(isinstance(action, numbers.Real) for action in distinct.values())
    in_order = sorted(distinct, key=distinct.__getitem__ if are_numbers else str)
    places = {name: place for place, name in enumerate(in_order)}
    return in_order, [places[name] for name in names]


def _draw_named(chart: Chart, ax: Any) -> Chart:
    if (count := len(chart.states)) > _MOST_BARS:
        sizes = np.zeros(count) if chart.is_of_actions else -np.abs(chart.heights())
        kept = np.isin(np.arange(count), np.argsort(sizes, kind="stable")[:_MOST_BARS])
        which = "first" if chart.is_of_actions else "largest"
        chart = chart.keeping(kept.tolist(), f"the {which} {_MOST_BARS} of {count:,}")
    places = range(len(chart.states))
    if chart.is_of_actions:
        names, chosen = _action_numbers(chart)
        ax.scatter(chosen, places)
        ax.set_xticks(range(len(names)), names)
    else:
        ax.barh(places, chart.heights())
    ax.set_yticks(places, [_as_text(chart.name(state)) for state in chart.states])
    ax.set_ylim(len(places) - 0.5, -0.5)
    ax.set_xlabel(chart.heading)
    return chart


def _whole_ticks(axis: Any, positions: Any) -> None:
    if (positions == np.round(positions)).all():
        axis.set_major_locator(optional("matplotlib.ticker", "a plot").MaxNLocator(integer=True))


def _draw_along(chart: Chart, axis: _Axis, ax: Any, *, as_line: bool) -> None:
    order = np.argsort(axis.positions())
    x = axis.positions()[order]
    if chart.is_of_actions:
        names, chosen = _action_numbers(chart)
        ax.plot(x, np.array(chosen)[order], drawstyle="steps-mid", marker=".")
        ax.set_yticks(range(len(names)), names)
    elif as_line:
        ax.plot(x, chart.heights()[order], marker="." if len(x) <= _MOST_BARS else None)
    elif len(x) <= _MOST_SEPARATE_BARS:
        ax.bar(x, chart.heights()[order], width=0.8 * (np.diff(x).min() if len(x) > 1 else 1))
    else:
        ax.vlines(x, 0, chart.heights()[order])
    _whole_ticks(ax.xaxis, x)
    ax.set(xlabel=_as_text(axis.name), ylabel=chart.heading)


def _with_gaps(centres: Any) -> Any:
    """Adds the few whole numbers that an even row lacks, whose cells then stay blank."""
    if len(centres) < 2 or (centres % 1 != 0).any() or np.abs(centres).max() >= 2**53:
        return centres
    step = np.gcd.reduce(np.diff(centres).astype(np.int64))
    count = int((centres[-1] - centres[0]) / step) + 1
    return centres[0] + step * np.arange(count) if count <= 2 * len(centres) else centres


def _cells_along(axis: _Axis, drawn: Any) -> tuple[Any, Any]:
    """The centres of the cells and the cell of each state. It labels the axis that is `drawn`."""
    drawn.set_label_text(_as_text(axis.name))
    if axis.is_numeric:
        centres = _with_gaps(np.unique(axis.positions()))
        _whole_ticks(drawn, centres)
        return centres, centres.searchsorted(axis.positions())
    places = {value: place for place, value in enumerate(dict.fromkeys(axis.values))}
    drawn.set_ticks(range(len(places)), [_as_text(value) for value in places])
    return np.arange(len(places)), np.array([places[value] for value in axis.values])


def _draw_map(chart: Chart, down: _Axis, across: _Axis, ax: Any) -> None:
    (x, columns), (y, rows) = _cells_along(across, ax.xaxis), _cells_along(down, ax.yaxis)
    ax.yaxis.set_inverted(True)  # as a matrix is printed
    cells = np.full((len(y), len(x)), np.nan)
    if not chart.is_of_actions:
        cells[rows, columns] = chart.heights()
        ax.figure.colorbar(ax.pcolormesh(x, y, cells, shading="nearest"), label=chart.heading)
        return
    names, cells[rows, columns] = _action_numbers(chart)
    colours = optional("matplotlib", "a plot").colormaps["tab10" if len(names) <= 10 else "turbo"]
    colours = colours if len(names) <= 10 else colours.resampled(len(names))
    ax.pcolormesh(x, y, cells, shading="nearest", cmap=colours, vmin=-0.5, vmax=colours.N - 0.5)
    patch = optional("matplotlib.patches", "a plot").Patch
    keys = [patch(color=colours(place)) for place in range(len(names))]
    columns_of_keys = math.ceil(len(names) / 20)
    ax.legend(keys, names, title="action", loc=(1.02, 0), ncols=columns_of_keys)


def _fits_a_map(axes: list[_Axis]) -> bool:
    sides = [len(set(axis.values)) for axis in axes]
    is_readable = all(
        axis.is_numeric or side <= _MOST_BARS for axis, side in zip(axes, sides, strict=True)
    )
    return is_readable and math.prod(sides) <= _MOST_CELLS


def draw(chart: Chart, ax: "Axes | None", *, as_line: bool) -> "Axes":
    """Numbers along one axis make a line if so asked, and else bars."""
    if not chart.states:
        raise Error("no state is left to draw; check the function given as where")
    if ax is None:
        ax = optional("matplotlib.pyplot", "a plot").subplots(layout="constrained")[1]
    axes = _axes_of(chart)
    if axes is not None and len(axes) > 2 and len(chart.states) > _MOST_BARS:
        chart = _slice(chart, axes)
        axes = _axes_of(chart)
    if axes is not None and len(axes) == 1 and axes[0].is_numeric:
        _draw_along(chart, axes[0], ax, as_line=as_line)
    elif axes is not None and len(axes) == 2 and _fits_a_map(axes):
        _draw_map(chart, axes[0], axes[1], ax)
    else:
        chart = _draw_named(chart, ax)
    if chart.remark:
        ax.set_title(_as_text(chart.remark))
    return ax
