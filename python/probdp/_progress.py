"""Shows how far a long solve has come."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

Watch: TypeAlias = Callable[[int, int, int], bool]


class Progress(NamedTuple):
    """What a `progress` function is given: the states met, the steps done, and the step limit."""

    states: int
    step: int
    steps: int


class _Line:
    """One line on standard error, which is written over and at last wiped."""

    _QUIET_SECONDS = 1.0
    _SECONDS_BETWEEN = 0.25

    def __init__(self) -> None:
        self._began = time.monotonic()
        self._due = self._began + self._QUIET_SECONDS
        self._width = 0

    def __call__(self, states: int, step: int, steps: int) -> bool:
        if (now := time.monotonic()) >= self._due:
            self._due = now + self._SECONDS_BETWEEN
            stage = f", step {step:,} of {steps:,}" if steps else ""
            self._write(f"probdp: {states:,} states{stage}, {now - self._began:.0f} s")
        return True

    def _write(self, text: str) -> None:
        print(text.ljust(self._width), end="\r", file=sys.stderr, flush=True)
        self._width = len(text)

    def wipe(self) -> None:
        if self._width:
            self._write("")


def _has_reader() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


@contextlib.contextmanager
def watching(progress: bool | Callable[[Progress], bool | None] | None) -> Iterator[Watch | None]:
    """Gives what the core calls as it works, for the option `progress`."""
    if callable(progress):

        def goes_on(states: int, step: int, steps: int) -> bool:
            answer = progress(Progress(states, step, steps))
            return answer is None or bool(answer)

        yield goes_on
    elif progress or (progress is None and _has_reader()):
        line = _Line()
        try:
            yield line
        finally:
            line.wipe()
    else:
        yield None
