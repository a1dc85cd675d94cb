"""The catalog's three main problems, written in Python, agree exactly with the command."""

import json
import subprocess
from dataclasses import dataclass
from fractions import Fraction

import pytest

import probdp
from support import PRIME, assert_encloses


@dataclass
class Knight:
    n: int
    k: int
    row: int
    col: int

    def start(self):
        return self.row, self.col

    def steps(self):
        return self.k

    def space(self):
        return probdp.Box((0, 0), (self.n - 1, self.n - 1))

    def moves(self):
        ways = (-2, -1, 1, 2)
        return probdp.equally_likely((a, b) for a in ways for b in ways if abs(a) != abs(b))

    def absorbing(self, square):
        return not self.space().contains(square)

    def payoff(self, square):
        return not self.absorbing(square)


@dataclass
class New21:
    n: int
    k: int
    w: int

    def start(self):
        return 0

    def transitions(self, total, next):
        next.uniform(total + 1, total + self.w)

    def absorbing(self, total):
        return total >= self.k

    def payoff(self, total):
        return total <= self.n


@dataclass
class Soup:
    n: int

    def start(self):
        return self.n, self.n

    def transitions(self, left, next):
        for from_a in (100, 75, 50, 25):
            next((max(left[0] - from_a, 0), max(left[1] - (100 - from_a), 0)), "1/4")

    def absorbing(self, left):
        return 0 in left

    def payoff(self, left):
        return 0 if left[0] > 0 else 1 if left[1] > 0 else "1/2"


@pytest.mark.parametrize(
    "model",
    [Knight(3, 2, 0, 0), Knight(1, 0, 0, 0), Knight(8, 30, 6, 4), Knight(25, 100, 12, 12)]
    + [New21(21, 17, 10), New21(0, 0, 1), New21(6, 1, 10), New21(1200, 1000, 400)]
    + [Soup(0), Soup(50), Soup(660), Soup(3000)],
    ids=repr,
)
def test_the_command_agrees(command, model):
    def run(*flags):
        parameters = [f"--{name}={value}" for name, value in vars(model).items()]
        line = [command, "run", type(model).__name__.lower(), *parameters, *flags, "--json"]
        return json.loads(subprocess.run(line, capture_output=True, check=True).stdout)["value"]

    truth = Fraction(run("--exact"))
    for question in (probdp.pull, probdp.push):
        assert question(model, exact=True).value == truth
        assert question(model, mod=PRIME).value == int(run(f"--mod={PRIME}"))
        assert_encloses(question(model), truth)


def test_bounds_cut_a_huge_model_short():
    class HugeSoup(Soup):
        def bounds(self, left):  # problems/soup.hpp proves these
            bits = (32 * (left[1] // 25) - 27 * (left[0] // 25 + 4)) // 100
            return (1 - Fraction(1, 2 ** min(bits, 200)), 1) if bits > 0 else None

    found = probdp.pull(HugeSoup(10**9))
    assert (found.value, found.tight) == (1, True)
    assert found.states < 10
