"""Plain linear algebra on fractions, which shares nothing with probdp, and random chains for it."""

import math
from fractions import Fraction


def solve(matrix, right):
    rows = [[Fraction(x) for x in [*row, b]] for row, b in zip(matrix, right, strict=True)]
    for i in range(len(rows)):
        pivot = next(j for j in range(i, len(rows)) if rows[j][i])
        rows[i], rows[pivot] = rows[pivot], rows[i]
        rows[i] = [x / rows[i][i] for x in rows[i]]
        for j in set(range(len(rows))) - {i}:
            rows[j] = [x - rows[j][i] * y for x, y in zip(rows[j], rows[i], strict=True)]
    return [row[-1] for row in rows]


def totals(chances, gains, going, discount=1):
    """The sum of the gains until a run leaves the states `going`, which it must."""
    going = sorted(going)
    matrix = [[(s == t) - discount * chances[s][t] for t in going] for s in going]
    found = dict(zip(going, solve(matrix, [gains[s] for s in going]), strict=True))
    return [found.get(s, Fraction(0)) for s in range(len(chances))]


def reach(chances, targets, avoided=()):
    able = set(targets)
    for _ in chances:
        able |= {s for s, row in enumerate(chances) if any(row[t] for t in able)} - set(avoided)
    gains = [sum(row[t] for t in targets) for row in chances]
    found = totals(chances, gains, able - set(targets))
    return [Fraction(1) if s in targets else x for s, x in enumerate(found)]


def until(chances, gains, targets):
    """The sum of the gains until a target; infinite if a run may never get there."""
    sure = {s for s, chance in enumerate(reach(chances, targets)) if chance == 1}
    found = totals(chances, gains, sure - set(targets))
    return [x if s in sure else math.inf for s, x in enumerate(found)]


def random_chances(random, size):
    """Rows in sixteenths, which floats hold exactly."""
    rows = [[Fraction(0)] * size for _ in range(size)]
    for row in rows:
        for share in random.choice([[16], [8, 8], [1, 15], [3, 5, 8], [1, 2, 6, 7]]):
            row[random.randrange(size)] += Fraction(share, 16)
    return rows
