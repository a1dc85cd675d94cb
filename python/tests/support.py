"""Small models, and the checks that many tests share."""

from fractions import Fraction
from types import SimpleNamespace

import probdp

PRIME = 998244353


def residue(x):
    return x.numerator * pow(x.denominator, -1, PRIME) % PRIME


def assert_encloses(result, truth):
    assert result.lower <= truth <= result.upper
    assert result.lower <= result.value <= result.upper
    assert result.tight


def assert_in_every_type(question, model, truth, **options):
    truth = Fraction(truth)
    assert question(model, exact=True, **options).value == truth
    assert question(model, mod=PRIME, **options).value == residue(truth)
    assert_encloses(question(model, **options), truth)
    assert_encloses(question(model, digits=30, **options), truth)


def one_step(transitions, payoff=lambda state: state, **members):
    """Takes one step from "start", and is paid the state that it is then in."""
    return SimpleNamespace(
        start=lambda: "start",
        transitions=lambda state, next: transitions(next),
        absorbing=lambda state: state != "start",
        payoff=payoff,
        **members,
    )


class Ruin:
    """Wins or loses 1 until it has 0 or `goal`, and is paid 1 at the goal."""

    def __init__(self, first=3, goal=10, win=Fraction(2, 5)):
        self.first, self.goal, self.win = first, goal, win

    def start(self):
        return self.first

    def transitions(self, coins, next):
        next(coins + 1, self.win)
        next.otherwise(coins - 1)

    def absorbing(self, coins):
        return coins in (0, self.goal)

    def payoff(self, coins):
        return coins == self.goal

    def truth(self, coins):
        odds = (1 - Fraction(self.win)) / Fraction(self.win)
        return (1 - odds**coins) / (1 - odds**self.goal)


class UntilSix:
    """Rolls until a six, and collects each roll. The state is the last roll."""

    def start(self):
        return 0

    def transitions(self, last, next):
        for roll in range(1, 7):
            next(roll, "1/6", roll)

    def absorbing(self, last):
        return last == 6


class Rerolls:
    """Keeps a die's face, or rolls again while rolls are left."""

    def __init__(self, rolls=3):
        self.rolls = rolls

    def starts(self, next):
        next.uniform((self.rolls - 1, 1), (self.rolls - 1, 6))

    def actions(self, state, offer):
        offer("keep")
        offer("roll")

    def objective(self, state):
        return probdp.Objective.maximize

    def transitions(self, state, action, next):
        left, face = state
        if action == "keep":
            next((0, face))
        else:
            next.uniform((left - 1, 1), (left - 1, 6))

    def absorbing(self, state):
        return state[0] == 0

    def payoff(self, state):
        return state[1]
