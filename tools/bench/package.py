"""Times the Python package beside what its users would otherwise write, and prints a table.

Usage: package.py [TEXT], which keeps the rows whose name contains that.

The two sides take turns in one process, the best time of each counts, and their answers must agree.
Ours includes reading the arrays and proving the bounds.
"""

import functools
import math
import sys
import time
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

import probdp

Work = Callable[[], Any]


class Row(NamedTuple):
    name: str
    rival: str
    floor: float
    # Gives our work, and the rival's in each of its ways, of which the quickest counts.
    set_up: Callable[[], tuple[Work, list[Work]]]


class Battle:
    """Each round one of two armies loses a soldier, or both do. Does the first outlast?"""

    def __init__(self, size: int, number: Callable[[Fraction], Any]) -> None:
        self.size = size
        self.chances = [number(Fraction(n, 10)) for n in (3, 5, 2)]

    def start(self) -> tuple[int, int]:
        return self.size, self.size

    def transitions(self, state: tuple[int, int], next: probdp.Next) -> None:
        (a, b), (p, q, both) = state, self.chances
        next((a - 1, b), p)
        next((a, b - 1), q)
        next((a - 1, b - 1), both)

    def absorbing(self, state: tuple[int, int]) -> bool:
        return state[0] == 0 or state[1] == 0

    def payoff(self, state: tuple[int, int]) -> bool:
        return state[0] > 0


def battle(number: Callable[[Fraction], Any]) -> tuple[Work, list[Work]]:
    model = Battle(316, number)
    p, q, both = model.chances

    def recursion() -> Any:
        @functools.cache
        def wins(a: int, b: int) -> Any:
            if a == 0 or b == 0:
                return int(a > 0)
            return p * wins(a - 1, b) + q * wins(a, b - 1) + both * wins(a - 1, b - 1)

        return wins(*model.start())

    return lambda: probdp.pull(model, exact=number is Fraction).value, [recursion]


class Fight:
    """Two fighters strike at once with a d20 to hit, until one is down. Is the first standing?"""

    def __init__(self, hit_points: int) -> None:
        self.hit_points = hit_points
        d20 = probdp.dice(1, 20)
        dealt = d20.map(lambda roll: probdp.dice(1, 8) + 3 if roll >= 9 else 0)
        taken = d20.map(lambda roll: probdp.dice(2, 6) if roll >= 8 else 0)
        self.blows = {(x, y): p * q for x, p in dealt.items() for y, q in taken.items()}

    def start(self) -> tuple[int, int]:
        return self.hit_points, self.hit_points

    def transitions(self, state: tuple[int, int], next: probdp.Next) -> None:
        a, b = state
        next.draw(self.blows, lambda blow: (max(a - blow[1], 0), max(b - blow[0], 0)))

    def absorbing(self, state: tuple[int, int]) -> bool:
        return state[0] == 0 or state[1] == 0

    def payoff(self, state: tuple[int, int]) -> bool:
        return state[0] > 0


def fight(hit_points: int, rounds: int | None) -> tuple[Work, list[Work]]:
    import icepool

    def with_icepool() -> Any:
        dealt = (icepool.d20 >= 9).if_else(icepool.d8 + 3, 0)
        taken = (icepool.d20 >= 8).if_else(2 @ icepool.d6, 0)

        def advance(state: tuple[int, int], x: int, y: int) -> tuple[int, int]:
            a, b = state
            return state if a == 0 or b == 0 else (max(a - y, 0), max(b - x, 0))

        first = icepool.Die([(hit_points, hit_points)])
        end = first.map(advance, dealt, taken, repeat=rounds or "inf", star=False)
        return end.map(lambda state: state[0] > 0, star=False).probability(True)

    return lambda: probdp.pull(Fight(hit_points), exact=True, steps=rounds).value, [with_icepool]


def steps_to_leave(inner: Any) -> tuple[Work, list[Work]]:
    """What its rows lack of 1 leads to one more state, where runs stop."""
    size = inner.shape[0]
    leaving = np.round(1 - np.asarray(inner.sum(axis=1)).reshape(-1, 1), 12)
    whole = sparse.block_array([[inner, sparse.csr_array(leaving)], [None, sparse.eye_array(1)]])
    whole, middle = whole.tocsr(), size // 2 + math.isqrt(size) // 2

    def with_scipy(order: str) -> Any:
        equations = (sparse.eye_array(size) - whole[:size, :size]).tocsc()
        return sparse.linalg.spsolve(equations, np.ones(size), permc_spec=order)[middle]

    orders = ("MMD_AT_PLUS_A", "COLAMD")
    ways: list[Work] = [functools.partial(with_scipy, order) for order in orders]
    return lambda: probdp.Chain(whole).expected_steps()[middle], ways


def walk(size: int, back: float, forth: float) -> Any:
    return sparse.diags_array([back, forth], offsets=[-1, 1], shape=(size, size))


def discounted(targets_of: Callable[[Any, Any], Any], discount: float) -> tuple[Work, list[Work]]:
    from quantecon.markov import DiscreteDP

    size, actions, width = 100_000, 4, 5
    random = np.random.default_rng(1)
    state, action = np.divmod(np.arange(size * actions), actions)
    chances = random.dirichlet(np.ones(width), size * actions)
    targets = targets_of(random, np.repeat(state, width)) % size
    begins = np.arange(0, chances.size + 1, width)
    rows = sparse.csr_matrix((chances.ravel(), targets, begins), shape=(size * actions, size))
    by_action = [rows[a::actions] for a in range(actions)]
    rewards = random.random((size, actions))

    def with_quantecon(method: str) -> Any:
        process = DiscreteDP(rewards.ravel(), rows, discount, state, action)
        return process.solve(method, epsilon=1e-8, max_iter=10**5).v[0]

    # Its policy iteration factors a matrix, which takes minutes where the targets are scattered.
    methods = ("modified_policy_iteration", "value_iteration")
    ways: list[Work] = [functools.partial(with_quantecon, method) for method in methods]
    return lambda: probdp.DecisionProcess(by_action, rewards).solve(discount).value, ways


def anywhere(random: Any, states: Any) -> Any:
    return random.integers(0, 2**31, states.size)


def nearby(random: Any, states: Any) -> Any:
    return states + random.integers(-10, 11, states.size)


def rows() -> Iterator[Row]:
    yield Row("a model of 10^5 states, exact", "cached recursion", 1, lambda: battle(Fraction))
    yield Row("the same in floats", "cached recursion", 0.33, lambda: battle(float))
    yield Row("a fight to the end, exact", "Icepool", 5, lambda: fight(30, None))
    yield Row("a fight of 20 rounds, exact", "Icepool", 5, lambda: fight(60, 20))
    side = walk(1000, 0.25, 0.25)
    yield Row(
        "a chain of 10^6 states, on a grid",
        "spsolve",
        1,
        lambda: steps_to_leave(sparse.kronsum(side, side)),
    )
    yield Row(
        "a chain of 10^6 states, on a line",
        "spsolve",
        1,
        lambda: steps_to_leave(walk(10**6, 0.45, 0.55)),
    )
    for shape, targets_of in (("scattered", anywhere), ("local", nearby)):
        for discount in (0.95, 0.99):
            name = f"a process of 10^5 states, {shape}, discount {discount}"
            yield Row(name, "QuantEcon", 0.7, functools.partial(discounted, targets_of, discount))


def race(works: list[Work]) -> tuple[list[float], list[Any]]:
    """The best time and the answer of each. A slow one gets fewer turns."""
    most_turns, enough_seconds = 5, 10
    times: list[list[float]] = [[] for _ in works]
    answers: list[Any] = [None] * len(works)
    for _ in range(most_turns):
        for i, work in enumerate(works):
            if sum(times[i]) < enough_seconds:
                begin = time.perf_counter()
                answers[i] = work()
                times[i].append(time.perf_counter() - begin)
    return [min(each) for each in times], answers


def main(wanted: str) -> None:
    sys.setrecursionlimit(10_000)
    print("| Work | Against | Theirs | Ours | Ratio | Floor |\n|---|---|---|---|---|---|")
    for row in (row for row in rows() if wanted in row.name):
        our_work, their_works = row.set_up()
        (ours, *theirs), (answer, *others) = race([our_work, *their_works])
        is_exact = isinstance(answer, Fraction)
        for other in others:
            if not (other == answer if is_exact else math.isclose(other, answer, rel_tol=1e-7)):
                sys.exit(f"{row.name}: {row.rival} gives {float(other)}, and we {float(answer)}")
        ratio = min(theirs) / ours
        floor = f"{row.floor}x" + (", missed" if ratio < row.floor else "")
        cells = row.name, row.rival, f"{min(theirs):.3g} s", f"{ours:.3g} s", f"{ratio:.2g}x", floor
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main("".join(sys.argv[1:2]))
