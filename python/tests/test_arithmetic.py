"""Computing with results, and passing them on, keeps the truth within the bounds."""

import operator
import pickle
import random
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

import pytest

import probdp

PRIME = 998244353
OPERATIONS = [operator.add, operator.sub, operator.mul, operator.truediv]


@dataclass
class Walk:
    """A fair walk to 0 or the goal. Its value is pay * coins / goal."""

    coins: int
    goal: int
    pay: int = 1

    def start(self):
        return self.coins

    def transitions(self, coins, next):
        next.draw({coins - 1: "1/2", coins + 1: "1/2"})

    def absorbing(self, coins):
        return coins in (0, self.goal)

    def payoff(self, coins):
        return self.pay * (coins == self.goal)


def holds(result, truth):
    return Fraction(result.lower) <= truth <= Fraction(result.upper)


def random_expression(rng, modes, depth):
    """A result, and its true value."""
    if depth == 0:
        walk = Walk(rng.randint(1, 6), 7, rng.choice([-1000, -1, 1, 3]))
        return probdp.pull(walk, **rng.choice(modes)), Fraction(walk.pay * walk.coins, 7)
    plain = rng.choice([2, Fraction(-1, 3), Decimal("0.3"), *([0.1] if {} in modes else [])])
    other = random_expression(rng, modes, depth - 1) if rng.random() < 0.6 else (plain, plain)
    pair = [random_expression(rng, modes, depth - 1), other]
    rng.shuffle(pair)
    (a, true_a), (b, true_b) = pair
    operation = rng.choice(OPERATIONS if true_b else OPERATIONS[:3])
    return operation(a, b), operation(Fraction(true_a), Fraction(true_b))


@pytest.mark.parametrize("seed", range(40))
def test_random_expressions(seed):
    def computed(*modes):
        return random_expression(random.Random(seed), modes, 3)

    exact, truth = computed({"exact": True})
    assert exact.value == truth
    assert isinstance(exact.value, Fraction)
    assert computed({"mod": PRIME})[0].value * truth.denominator % PRIME == truth.numerator % PRIME
    for modes in [{}], [{"digits": 30}], [{}, {"digits": 25}, {"exact": True}]:
        result, truth = computed(*modes)
        assert holds(result, truth)
        assert result.lower <= result.value <= result.upper
        assert float(result) == pytest.approx(float(truth), rel=1e-6, abs=1e-6)


def test_powers_sums_and_tightness():
    third = probdp.pull(Walk(1, 3))
    assert holds(sum(third**k for k in range(6)), Fraction(364, 243))
    assert (-third).tight
    assert not (third - third).tight
    assert holds(pickle.loads(pickle.dumps(1 - third)), Fraction(2, 3))
    assert (probdp.pull(Walk(1, 3), digits=30) * 2).value == Decimal("0." + "6" * 30)
    tiny = third**2000
    assert tiny.lower == 0 < tiny.upper


def test_what_is_refused():
    third, residue = probdp.pull(Walk(1, 3)), probdp.pull(Walk(1, 3), mod=7)
    for compute, words in [
        (lambda: 1 / (third - third), "hold 0"),
        (lambda: third + float("inf"), "finite"),
        (lambda: third * residue, "residue"),
        (lambda: residue + probdp.pull(Walk(1, 3), mod=11), "residue"),
        (lambda: residue / 14, "multiple of 7"),
        (lambda: residue + Fraction(1, 7), "multiple of 7"),
        (lambda: third**-1, "exponent"),
    ]:
        with pytest.raises(probdp.Error, match=words):
            compute()
    with pytest.raises(TypeError):
        third + "1/3"


@dataclass
class Draw:
    table: probdp.Distribution

    def start(self):
        return None

    def transitions(self, state, next):
        next.draw(self.table)

    def absorbing(self, state):
        return state is not None

    def payoff(self, state):
        return state


def test_drawing_from_a_distribution():
    for coins in range(1, 40):
        ends = probdp.distribution_of(Walk(coins, 41), lambda end: end)
        assert holds(probdp.pull(Draw(ends)), coins)
    ends = probdp.distribution_of(Walk(2, 7), lambda end: end, exact=True)
    assert probdp.pull(Draw(ends), exact=True).value == 2
    with pytest.raises(probdp.Error, match="endlessly many"):
        probdp.pull(Draw(probdp.stopping_time(Walk(2, 7))))


@pytest.mark.parametrize("mode", [{}, {"exact": True}, {"digits": 20}])
def test_all_the_best_actions(mode):
    class Stakes(Walk):
        """Any fair stake is as good as another, and giving up is worse."""

        def actions(self, coins):
            return ["give up", *range(1, min(coins, self.goal - coins) + 1)]

        def objective(self, coins):
            return "maximize"

        def transitions(self, coins, stake, next):
            next.draw(
                {0: 1} if stake == "give up" else {coins - stake: "1/2", coins + stake: "1/2"}
            )

    best = probdp.pull(Stakes(3, 7), **mode)
    assert [best.best_actions(coins) for coins in (1, 3, 5)] == [[1], [1, 2, 3], [1, 2]]


def test_reading_dice():
    lead = probdp.dice(9, 4) - probdp.dice(6, 6)  # Project Euler 205
    assert lead.at_least(1) == 1 - lead.at_most(0) == Fraction(48679795, 84934656)
    assert (probdp.dice(2, 6).chance(7), lead.chance(99)) == (Fraction(1, 6), 0)
