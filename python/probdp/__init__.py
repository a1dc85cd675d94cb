"""Probability dynamic programming, with a proven error bound or exactly.

Describe a random process by a class with a few members, and give it to `pull`::

    class HitTheMark:  # Roll a die until the total is 10 or more. Is it exactly 10?
        def start(self): return 0
        def transitions(self, total, next): next.uniform(total + 1, total + 6)
        def absorbing(self, total): return total >= 10
        def payoff(self, total): return total == 10

    probdp.pull(HitTheMark(), exact=True).value  # Fraction(17492167, 60466176)

For a matrix or a file, see `Chain`, `DecisionProcess` and `load`.
"""

from . import _core
from ._adapters import expected_steps, given, with_discount, with_payoff, with_policy, with_reward
from ._chain import Chain
from ._core import Next
from ._decision_process import DecisionProcess
from ._dice import (
    Outcomes,
    Rolls,
    binomial,
    dice,
    hypergeometric,
    keep_highest,
    keep_lowest,
    outcomes,
    rolls,
)
from ._distribution import Distribution
from ._errors import Cancelled, Error, LimitError, Note
from ._files import load
from ._lattice import Box
from ._progress import Progress
from ._questions import (
    Simulation,
    count_paths,
    distances,
    distribution_of,
    expected_visits,
    find_path,
    paths,
    pull,
    push,
    save_model,
    shortest_path,
    simulate,
    stationary,
    stopping_time,
    total_reward,
    variance,
)
from ._result import Result
from ._results import PullResult, PushResult, StateTable
from ._trait import Objective, equally_likely
from ._verify import Disagreement, Finding, ModelCheck, Verification, check_model, verify

__version__: str = _core.version

__all__ = [
    "Box", "Cancelled", "Chain", "DecisionProcess", "Disagreement", "Distribution", "Error",
    "Finding", "LimitError", "ModelCheck", "Next", "Note", "Objective", "Outcomes", "Progress",
    "PullResult", "PushResult", "Result", "Rolls", "Simulation", "StateTable", "Verification",
    "binomial", "check_model", "count_paths", "dice", "distances", "distribution_of",
    "equally_likely", "expected_steps", "expected_visits", "find_path", "given", "hypergeometric",
    "keep_highest", "keep_lowest", "load", "outcomes", "paths", "pull", "push", "rolls",
    "save_model", "shortest_path", "simulate", "stationary", "stopping_time", "total_reward",
    "variance", "verify", "with_discount", "with_payoff", "with_policy", "with_reward",
]  # fmt: skip

# Pickles and tracebacks then name these as users do, wherever they are defined.
for _public in map(globals().__getitem__, __all__):
    if isinstance(_public, type):
        _public.__module__ = __name__
