"""From anything that can be solved to a job for the core."""

import contextlib
import copy
import dataclasses
import math
import pickle
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from . import _core
from ._errors import Error
from ._lattice import Grid, State
from ._network import Question
from ._numbers import Amount, exact_number, is_rounded
from ._settings import Settings
from ._trait import Function, Trait, trait_of

# An object with the trait's members, what an adapter made of one, a Chain, or a chain's `model()`.
Model: TypeAlias = Any


@dataclass(frozen=True)
class Subject:
    """A process, with what is given of it and how it is discounted."""

    process: Trait | Question
    discounts: tuple[Amount, ...] = ()
    events: tuple[Function, ...] = ()

    @property
    def has_choices(self) -> bool:
        if isinstance(self.process, Question):
            return self.process.chooses
        return self.process.actions is not None

    def state_of(self, key: Any) -> State:
        """The core knows the state of a chain by its number."""
        return self.process.states[key] if isinstance(self.process, Question) else key

    def require_value(self) -> None:
        """For a chain. What a model pays shows only as it is solved."""
        if isinstance(self.process, Question) and not self.process.has_value:
            raise Error(NO_VALUE_OF_CHAIN)

    def _discount(self, settings: Settings) -> Fraction:
        for factor in self.discounts:
            if settings.is_exact and is_rounded(factor):
                raise Error(
                    f"the discount factor, {factor}, is rounded floating point, so no exact answer "
                    f'follows. Write it as Fraction("{factor}") or as the text "{factor}"'
                )
        return Fraction(math.prod(exact_number(x, "the discount factor") for x in self.discounts))

    def _is_in_events(self, key: Any) -> bool:
        state = self.state_of(key)
        return all(event(state) for event in self.events)

    def job(self, settings: Settings, *, remembers: bool = True) -> _core.Job:
        """Unless it `remembers`, a Python model is asked anew whenever a row is read."""
        discount = self._discount(settings)
        if isinstance(self.process, Question):
            settings = self.process.fitted(settings)
            model = self.process.model(loops_collect=settings.steps is not None or discount != 1)
        else:
            model = _core.Model.of_trait(self.process, _grid_for(self.process, settings), remembers)
        return _core.Job(model, settings, discount, self._is_in_events if self.events else None)


NO_VALUE_OF_CHAIN = (
    "nothing is asked of the chain, so it has no value; give chain.model() a target= or an expect="
)


def _grid_for(trait: Trait, settings: Settings) -> Grid | None:
    if settings.every_state:
        return Grid.for_every_state(trait.space, trait.moves, _core.byte_limit(settings.max_bytes))
    steps = trait.steps if settings.steps is None else settings.steps
    if trait.space is None or not trait.moves or steps is None:
        return None
    return Grid.for_stencil(trait.space, trait.moves, steps, _core.byte_limit(settings.max_bytes))


@dataclass(frozen=True, repr=False)
class Adapted:
    """What an adapter returns. It goes wherever a model goes, and reads its own as it then is."""

    model: Model
    change: Callable[[Subject, Any], Subject]
    argument: Any

    def __repr__(self) -> str:
        return f"{self.change.__name__.lstrip('_')}({self.model!r}, {self.argument!r})"


def subject_of(model: Model) -> Subject:
    if isinstance(model, Adapted):
        return model.change(subject_of(model.model), model.argument)
    if hasattr(model, "_question"):
        return Subject(model._question())
    return Subject(trait_of(model))


def without_choices(model: Model) -> Subject:
    subject = subject_of(model)
    if not subject.has_choices:
        return subject
    fixing = (
        "process.following(result)"
        if isinstance(subject.process, Question)
        else "with_policy(model, f), or with_policy(model, pull(model)) for the best"
    )
    raise Error(f"only pull chooses actions. Fix them first, with {fixing}")


class Recipe:
    """A copy of a model, for an answer that may need to solve it again."""

    def __init__(self, parts: Any, settings: Settings) -> None:
        """`parts` are the model, and any function that goes with it."""
        self.settings = dataclasses.replace(settings, progress=None)
        self.parts = parts
        with contextlib.suppress(TypeError, copy.Error):  # it holds a lock or a file, say
            self.parts = copy.deepcopy(parts)

    def pickled(self) -> bytes | None:
        """None if it holds what cannot be, such as a lambda."""
        try:
            return pickle.dumps(self)
        except (pickle.PicklingError, TypeError, AttributeError):
            return None

    @staticmethod
    def unpickled(stored: bytes | None) -> "Recipe | None":
        """None too if this program lacks the model's class."""
        try:
            return None if stored is None else pickle.loads(stored)
        except (ImportError, AttributeError, Error):
            return None
