"""The benchmark's rivals from PyPI. Prints "= SECONDS ANSWER" for the one named.

Usage: rivals.py MOST_SECONDS NAME ARGUMENTS...

Each rival returns the work to time, so that imports, compiling and loading a model stay outside it.
"""

import signal
import sys
import time
from collections.abc import Callable
from typing import Any

Work = Callable[[], float]
KNIGHT = ((1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2))


def numba_knight(side: str, steps: str) -> Work:
    import numba
    import numpy as np

    def gather(n: int, k: int) -> float:
        now = np.zeros((n + 4, n + 4))
        after = np.zeros((n + 4, n + 4))
        now[n // 2 + 2, n // 2 + 2] = 1
        for _ in range(k):
            for r in numba.prange(n):
                a, b, d, e, out = now[r], now[r + 1], now[r + 3], now[r + 4], after[r + 2]
                for c in range(n):
                    near = b[c] + b[c + 4] + d[c] + d[c + 4]
                    out[c + 2] = (a[c + 1] + a[c + 3] + e[c + 1] + e[c + 3] + near) * 0.125
            now, after = after, now
        return float(now.sum())

    def seconds(kernel: Any) -> float:
        kernel(8, 2)
        return best_of(lambda: kernel(int(side), int(steps)))[0]

    kernels = (numba.njit(gather, fastmath=True, parallel=on) for on in (False, True))
    best = min(kernels, key=seconds)
    return lambda: float(best(int(side), int(steps)))


def numba_pig(goal: str) -> Work:
    import numba
    import numpy as np

    def sweep(wins: Any, n: int, mine: int, theirs: int) -> float:
        row = wins[mine, theirs]
        before = row[0]
        lost = 1 - wins[theirs, mine, 0]
        for turn in range(n - mine - 1, -1, -1):
            more = row[turn + 2] + row[turn + 3] + row[turn + 4] + row[turn + 5] + row[turn + 6]
            bank = 1 - wins[theirs, mine + turn, 0] if turn else 0.0
            row[turn] = max((lost + more) / 6, bank)
        return float(abs(row[0] - before))

    compiled = numba.njit(sweep)

    def iterate(n: int) -> float:
        wins = np.ones((n, n, n + 6))
        for high in range(n - 1, -1, -1):
            for low in range(high, -1, -1):
                while compiled(wins, n, high, low) + compiled(wins, n, low, high) > 1e-13:
                    pass
        return float(wins[0, 0, 0])

    solve = numba.njit(iterate)
    solve(5)
    return lambda: float(solve(int(goal)))


def icepool_knight(side: str, steps: str) -> Work:
    import icepool

    n = int(side)

    def work() -> float:
        def moves(square: int) -> Any:
            places = ((square // n + down, square % n + right) for down, right in KNIGHT)
            return icepool.Die([r * n + c if 0 <= r < n and 0 <= c < n else -1 for r, c in places])

        table = {square: moves(square) for square in range(n * n)}
        end = icepool.Die([n // 2 * n + n // 2]).map(table, repeat=int(steps))
        return float(1 - end.probability(-1))

    return work


def icepool_exit(side: str, drift: str) -> Work:
    import icepool

    n = int(side)
    weights = {(0, 1): 5 + int(drift), (0, -1): 5 - int(drift), (1, 0): 5, (-1, 0): 5}

    def step(square: int) -> Any:
        if square < 0:
            return square
        places = ((square // n + down, square % n + right) for down, right in weights)
        ends = [r * n + c if 0 <= r < n and 0 <= c < n else -1 for r, c in places]
        return icepool.Die(ends, times=list(weights.values())).simplify()

    return lambda: float(icepool.mean_time_to_absorb(step, n // 2 * n + n // 2))


def scipy_exit(side: str, drift: str) -> Work:
    import numpy as np
    from scipy import sparse

    n = int(side)

    def solve(size: int, order: str) -> float:
        line = sparse.diags([-0.25, 0.5, -0.25], [-1, 0, 1], shape=(size, size))
        lean = int(drift) / 20
        across = sparse.diags([lean - 0.25, 0.5, -0.25 - lean], [-1, 0, 1], shape=(size, size))
        matrix = sparse.kronsum(across, line, format="csc")
        times = sparse.linalg.spsolve(matrix, np.ones(size * size), permc_spec=order)
        return float(times[size // 2 * size + size // 2])

    def seconds(order: str) -> float:
        return best_of(lambda: solve(200, order))[0]

    best = min(("MMD_AT_PLUS_A", "COLAMD", "MMD_ATA"), key=seconds)
    return lambda: solve(n, best)


def storm(model: Any, text: str, environment: Any) -> Work:
    import stormpy

    question = stormpy.parse_properties(text)[0]

    def work() -> float:
        result = stormpy.model_checking(
            model, question, only_initial_states=True, environment=environment
        )
        return float(result.get_value(model.initial_states[0]))

    return work


def storm_exact(path: str) -> Work:
    import stormpy

    model = stormpy.build_model_from_drn[stormpy.numbers.Rational](path)
    return storm(model, 'R{"reward"}=? [F "done"]', stormpy.environments.exact())


def storm_sound(path: str, text: str) -> Work:
    import stormpy

    environment = stormpy.environments.sound()
    environment.solver().min_max().precision = stormpy.numbers.Rational("1/1000000000")
    return storm(stormpy.build_model_from_drn(path), text, environment)


def quantecon_scatter(states: str) -> Work:
    import numpy as np
    from quantecon.markov import DiscreteDP
    from scipy import sparse

    def scramble(x: Any) -> Any:
        x = (x ^ (x >> 15)) * np.uint32(2654435761)
        return (x ^ (x >> 13)) * np.uint32(2246822519) >> 8

    n = int(states)
    state, action = np.divmod(np.arange(3 * n, dtype=np.uint32), np.uint32(3))
    seed = 16 * state + 4 * action
    targets = np.stack([scramble(seed + i + 1) % n for i in range(3)], axis=1).ravel()
    chances = np.tile([1 / 6, 2 / 6, 3 / 6], 3 * n)
    rows = sparse.csr_matrix((chances, targets, np.arange(0, 9 * n + 1, 3)), shape=(3 * n, n))
    process = DiscreteDP((scramble(seed + 4) % 100).astype(float), rows, 0.96, state, action)

    def work() -> float:
        return float(process.solve("modified_policy_iteration", epsilon=1e-6).v[0])

    work()
    return work


def best_of(work: Work) -> tuple[float, float]:
    """The least time of up to three runs, and the answer."""
    times: list[float] = []
    answer = 0.0
    while len(times) < 3 and sum(times) < 3:
        begin = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - begin)
    return min(times), answer


if __name__ == "__main__":
    chosen = globals()[sys.argv[2]](*sys.argv[3:])
    signal.alarm(int(sys.argv[1]))
    print("=", *best_of(chosen))
