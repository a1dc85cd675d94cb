"""States that are made of integers: an int, or a tuple or a dataclass of them."""

import dataclasses
import enum
import itertools
import math
import numbers
import operator
import sys
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

from ._errors import Error, LimitError

State: TypeAlias = Any
# The type of its states, their fields but the last, and the type of that one.
Line: TypeAlias = tuple[type, tuple[Hashable, ...], type]

# The core counts places along a line in 64 bits, and takes their differences.
_FARTHEST = 2**61


def fields_of(state: State) -> tuple[Any, ...]:
    """Anything but a tuple or a dataclass is its own one field."""
    if isinstance(state, tuple):
        return state
    if dataclasses.is_dataclass(state):
        return tuple(getattr(state, field.name) for field in dataclasses.fields(state))
    return (state,)


def field_names(state: State) -> list[str] | None:
    if dataclasses.is_dataclass(state):
        return [field.name for field in dataclasses.fields(state)]
    return list(state._fields) if hasattr(state, "_fields") else None


def rebuilt(kind: type, fields: Iterable[Any]) -> State:
    """The state of that type that has those fields."""
    if issubclass(kind, tuple):
        return tuple.__new__(kind, fields)
    if dataclasses.is_dataclass(kind):
        names = (field.name for field in dataclasses.fields(kind))
        return kind(**dict(zip(names, fields, strict=True)))
    (only,) = fields
    return only


def is_integer(x: Any) -> bool:
    return isinstance(x, int | numbers.Integral)


def coordinates(state: State, member: str) -> tuple[int, ...]:
    fields = fields_of(state)
    if not fields or not all(map(is_integer, fields)):
        raise Error(f"{member} needs an int or a tuple of ints, and has {state!r}")
    return tuple(map(int, fields))


def span_of(first: State, last: State, origin: State) -> tuple[Line, int, int, int | None]:
    """The line of `next.uniform(first, last)`, where on it that begins, and its width.

    Last comes how far `origin`, the state whose row it is, lies past `first`; None if it is not
    on the line.
    """
    low, high, own = fields_of(first), fields_of(last), fields_of(origin)
    if not (low and high and is_integer(low[-1]) and is_integer(high[-1])):
        raise Error(
            f"next.uniform({first!r}, {last!r}) needs ints, or tuples that end in one; "
            "call next(state, chance) for each state instead"
        )
    line, begin, end = low[:-1], int(low[-1]), int(high[-1])
    if line != high[:-1]:
        raise Error(
            f"next.uniform({first!r}, {last!r}) must differ in the last coordinate only; "
            "give a range per row"
        )
    if begin > end:
        raise Error(
            f"next.uniform({first!r}, {last!r}) is empty; put the lower end first, or skip the call"
        )
    if begin < -_FARTHEST or end > _FARTHEST:
        raise Error("next.uniform takes ends up to 2**61; call next(state, chance) for each state")
    kind, distance = type(first), None
    if own and own[:-1] == line and is_integer(own[-1]) and abs(own[-1]) <= _FARTHEST:
        is_on_line = type(origin) is kind or origin == rebuilt(kind, own)
        distance = int(own[-1]) - begin if is_on_line else None
    is_named = type(low[-1]) is type(high[-1]) and isinstance(low[-1], bool | enum.Enum)
    return (kind, line, type(low[-1]) if is_named else int), begin, end - begin + 1, distance


def state_on_line(line: Line, position: int) -> State:
    kind, others, whole = line
    return rebuilt(kind, (*others, whole(position)))


def size_of(x: Any) -> int:
    """An estimate of the bytes that a state or a number holds, with its parts."""
    parts = x if isinstance(x, frozenset) else fields_of(x)
    return sys.getsizeof(x) + sum(size_of(part) for part in parts if part is not x)


class Box(NamedTuple):
    """What `space` returns: the states from `first` to `last` inclusive, on every axis."""

    first: State
    last: State

    def contains(self, state: State) -> bool:
        """Whether each field of the state lies between those of the two corners."""
        low, at, high = fields_of(self.first), fields_of(state), fields_of(self.last)
        return (
            len(at) == len(low)
            and all(map(is_integer, at))
            and all(map(operator.le, low, at))
            and all(map(operator.le, at, high))
        )


class Space:
    """A model's box, as the core asks of it."""

    def __init__(self, box: Box) -> None:
        self.first, self.last, self.contains = box.first, box.last, box.contains
        self.corner = coordinates(box.first, "space()")
        far_corner = coordinates(box.last, "space()")
        if len(far_corner) != len(self.corner):
            raise Error(f"space() has the corners {box.first!r} and {box.last!r}; make them alike")
        self.extents = [max(b - a + 1, 0) for a, b in zip(self.corner, far_corner, strict=True)]
        self.cell_count = math.prod(self.extents)
        self.is_vast = self.cell_count > 2**30


class Grid:
    """A box whose cells are all numbered before a solve, for a stencil or for `every_state`."""

    _STENCIL_AXES = 3
    _BYTES_PER_CELL = 200  # a tuple, and all that is kept beside it

    def __init__(self, space: Space, moves: Sequence[tuple[tuple[int, ...], Any]]) -> None:
        self._space = space
        self.extents = space.extents
        unused = self._STENCIL_AXES - len(self.extents)
        fits = unused >= 0 and all(max(map(abs, offset)) < _FARTHEST for offset, _ in moves)
        self.moves = [((0,) * unused + offset, chance) for offset, chance in moves if fits]

    @classmethod
    def for_every_state(cls, space: Space | None, moves: Any, most_bytes: int) -> "Grid":
        if space is None:
            raise Error(
                "every_state needs a box that lists the states; give the model space(self), "
                "or list them in starts(self, next)"
            )
        if space.is_vast or space.cell_count * cls._BYTES_PER_CELL > most_bytes:
            raise LimitError(
                f"the box has {space.cell_count} cells, too many for every state to be solved; "
                "make it smaller, or raise max_bytes"
            )
        return cls(space, moves)

    @classmethod
    def for_stencil(cls, space: Space, moves: Any, steps: int, most_bytes: int) -> "Grid | None":
        """None where so many steps would leave most of the cells far out of reach."""
        spare = 8  # cells for each within reach, which a stencil makes up for
        strides = [max(abs(offset[i]) for offset, _ in moves) for i in range(len(space.extents))]
        reach = zip(space.extents, strides, strict=True)
        within_reach = math.prod(min(extent, 2 * stride * steps + 1) for extent, stride in reach)
        most_cells = min(spare * within_reach, most_bytes // (2 * cls._BYTES_PER_CELL))
        grid = cls(space, moves)
        return grid if grid.moves and 0 < space.cell_count <= most_cells else None

    def cells(self) -> list[State]:
        """Row by row."""
        kind = type(self._space.first)
        sides = zip(self._space.corner, self.extents, strict=True)
        points = itertools.product(*(range(first, first + extent) for first, extent in sides))
        return list(points) if kind is tuple else [rebuilt(kind, point) for point in points]

    def state_at(self, place: Sequence[int]) -> State:
        corner = self._space.corner
        return rebuilt(type(self._space.first), map(operator.add, corner, place[-len(corner) :]))
