"""The distribution of a number of steps, of a total, or of where a process ends."""

import dataclasses
import functools
import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from . import _core, _plots
from ._columns import Entry
from ._display import PREVIEWED_ROWS, html_table, index_of
from ._errors import Error, optional
from ._numbers import Amount, Answer, exact_number, typed_number
from ._progress import watching
from ._result import PICKLE_FORMAT, Result, require_format
from ._results import bare_number
from ._settings import Settings
from ._solved import Origin
from ._subject import Recipe, without_choices

if TYPE_CHECKING:
    import pandas
    from matplotlib.axes import Axes

# The core counts totals in 64 bits, and none comes near this.
_FARTHEST_TOTAL = 2**62
# An exact list goes on until it leaves out less than a plot would show, or up to this value.
_UNSEEN, _MOST_EXACT_VALUES = 1e-6, 2048


class Distribution:
    """The chance of each value. A run that never stops counts as above every value.

    Iterating gives pairs of a value and its chance, in order. Where values have no end, the list
    stops somewhere, and `rest` has what is left. A question about a later value solves again.
    """

    def __init__(self, heading: str, recipe: Recipe, settings: Settings) -> None:
        """The parts of `recipe` are the model, and None or the function of its last state."""
        self._heading, self._settings = heading, settings
        self._begin(recipe, None)

    def _begin(self, recipe: Recipe | None, stored: dict[str, Any] | None) -> None:
        self._recipe = recipe
        job = None
        what: Any = self._heading
        if recipe is not None:
            model, function = recipe.parts
            subject = without_choices(model)
            if self._heading == "rewards":
                subject.require_value()
            job = subject.job(self._settings)
            what = (lambda key: function(subject.state_of(key))) if function else what
        kind = _core.LawOfEnd if self._heading == "value" else _core.LawOfTotal
        with watching(self._settings.progress) as watch:
            self._law = kind(self._settings, job, what, stored, watch)
        settings = self._settings
        self._origin = Origin(**self._law.origin(), is_exact=settings.is_exact, mod=settings.mod)

    def _sum(self, value: Any, *, below: bool, above: bool) -> Result:
        equal = True
        if self._heading != "value":
            exact = exact_number(value, "the value")
            value = max(-_FARTHEST_TOTAL, min(math.floor(exact), _FARTHEST_TOTAL))
            equal = below or value >= exact
        with watching(self._settings.progress) as watch:
            entry = Entry(*self._law.chance(value, below, equal, above, watch))
        return Result._of_entry(entry, self._origin)

    def chance(self, value: Any) -> Result:
        """P(X = value)."""
        return self._sum(value, below=False, above=False)

    def at_most(self, value: Any) -> Result:
        """P(X <= value)."""
        return self._sum(value, below=True, above=False)

    def at_least(self, value: Any) -> Result:
        """P(X >= value), summed directly so that a small tail keeps its digits."""
        return self._sum(value, below=False, above=True)

    def quantile(self, level: Amount) -> Any:
        """The least value with P(X <= value) >= level, proven. None if too few runs stop."""
        if self._settings.mod is not None:
            raise Error("residues have no order, and so no quantile; solve with no mod")
        with watching(self._settings.progress) as watch:
            return self._law.quantile(typed_number(level, "the level"), watch)

    @functools.cached_property
    def _listing(self) -> tuple[list[tuple[Any, Entry]], Result]:
        """With the rest. The core lists few exact chances, since each is longer than the last."""
        listed = [(value, Entry(*entry)) for value, entry in self._law.listed()]
        rest = Result._of_entry(Entry(*self._law.rest()), self._origin)
        if not self._settings.exact or self._recipe is None:
            return listed, rest
        stored = self._law.store()
        cut, never = stored["cut"], stored["never"][0]
        while cut is not None and 0 < cut < _MOST_EXACT_VALUES and rest.value - never > _UNSEEN:
            rest = self.at_least(2 * cut + 1)
            later = ((value, self.chance(value).value) for value in range(cut + 1, 2 * cut + 1))
            listed += [(value, Entry(p, p, p, True, True)) for value, p in later if p]
            cut *= 2
        return listed, rest

    @property
    def _listed(self) -> list[tuple[Any, Entry]]:
        return self._listing[0]

    @property
    def rest(self) -> Result:
        """The chance of all that is not listed, runs that never stop included."""
        return self._listing[1]

    @functools.cached_property
    def _listed_results(self) -> list[tuple[Any, Result]]:
        """A model may draw from every state, and the core reads each object only once."""
        return [(value, Result._of_entry(x, self._origin)) for value, x in self._listed]

    def _to_draw(self) -> list[tuple[Any, Result]]:
        """For `next.draw`: each value with its chance, and the bounds of that."""
        if self.rest.value != 0:
            raise Error(
                "next.draw needs every value of a distribution, but this one has endlessly many, "
                "or runs that never stop; solve for it with steps="
            )
        return self._listed_results

    def _remark(self) -> str:
        is_seen = self._settings.mod is None and self.rest.value > _UNSEEN
        return f"a chance of {self.rest:.3g} is not listed" if is_seen else ""

    def __iter__(self) -> Iterator[tuple[Any, Answer]]:
        return (
            (value, bare_number(x, f"the chance of {value!r}", "chance(value)"))
            for value, x in self._listed
        )

    def __len__(self) -> int:
        return len(self._listed)

    def _known_chances(self) -> list[Answer]:
        return [entry.value if entry.is_known else math.nan for _, entry in self._listed]

    def table(self) -> "pandas.DataFrame":
        """A DataFrame by value: the chance, and its bounds unless it is exact."""
        columns = {"chance": self._known_chances()}
        if not self._settings.is_exact:
            columns["lower"] = [entry.lower for _, entry in self._listed]
            columns["upper"] = [entry.upper for _, entry in self._listed]
        index = index_of([value for value, _ in self._listed], self._heading)
        return optional("pandas", "a table").DataFrame(columns, index=index)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draws a bar for each value with matplotlib, on `ax` or on a new figure."""
        if self._settings.mod is not None:
            raise Error("residues have no size to draw; solve with no mod")
        values = [value for value, _ in self._listed]
        chart = _plots.Chart(
            values, self._known_chances(), "chance", axis_name=self._heading, remark=self._remark()
        )
        return _plots.draw(chart.less_faint_tails(), ax, as_line=False)

    def __repr__(self) -> str:
        ends = f", from {self._listed[0][0]!r} to {self._listed[-1][0]!r}" if self._listed else ""
        remark = self._remark()
        return f"<Distribution: {len(self)} values listed{ends}{remark and '; '}{remark}>"

    def _repr_html_(self) -> str:
        rows = list(zip((value for value, _ in self._listed), self._known_chances(), strict=True))
        goes_on = len(rows) > PREVIEWED_ROWS
        table = html_table([self._heading, "chance"], rows[:PREVIEWED_ROWS], goes_on=goes_on)
        return table + self._remark()

    def __getstate__(self) -> dict[str, Any]:
        return {
            "format": PICKLE_FORMAT,
            "heading": self._heading,
            "settings": dataclasses.asdict(dataclasses.replace(self._settings, progress=None)),
            "recipe": self._recipe and self._recipe.pickled(),
            "law": self._law.store(),
        }

    def __setstate__(self, stored: dict[str, Any]) -> None:
        require_format(stored)
        self._heading, self._settings = stored["heading"], Settings(**stored["settings"])
        self._begin(Recipe.unpickled(stored["recipe"]), stored["law"])

    def __deepcopy__(self, memo: Any) -> "Distribution":
        return self  # its answers never change
