"""What a model may be, and what `next` takes."""

import dataclasses
import enum
import math
from decimal import Decimal
from fractions import Fraction
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import pytest

import probdp
from support import Rerolls, Ruin, UntilSix, assert_encloses, assert_in_every_type, one_step


@pytest.mark.parametrize("question", [probdp.pull, probdp.push])
def test_a_cycle_has_its_closed_form(question):
    assert_in_every_type(question, Ruin(), Ruin().truth(3))
    assert_in_every_type(question, UntilSix(), 21)


def test_each_option_gives_its_type():
    assert type(probdp.pull(Ruin()).value) is float
    assert type(probdp.pull(Ruin(), exact=True).value) is Fraction
    assert type(probdp.pull(Ruin(), mod=101).value) is int
    third = probdp.pull(one_step(lambda next: next(Fraction(1, 3))), digits=40)
    assert third.value == Decimal("0." + "3" * 40)
    assert type(third.lower) is Decimal
    assert type(probdp.pull(Ruin(), digits=20).at(4)) is Decimal


@pytest.mark.parametrize(
    "chance", [Fraction(3, 500), "0.6%", "3/500", "0.006", "6e-3", Decimal("0.006")]
)
def test_each_way_to_write_a_chance(chance):
    model = one_step(lambda next: (next(1, chance), next.otherwise(0)))
    assert_in_every_type(probdp.pull, model, Fraction(3, 500))


def test_a_float_counts_as_its_binary_value():
    assert_encloses(probdp.pull(Ruin(win=0.4)), Ruin(win=0.4).truth(3))
    assert_encloses(probdp.pull(Ruin(win=np.float32(0.25))), Ruin(win=0.25).truth(3))
    assert_encloses(probdp.pull(Ruin(win=0.4), digits=40), Ruin(win=0.4).truth(3))


@pytest.mark.parametrize("mode", [{"exact": True}, {"mod": 101}])
def test_exact_modes_refuse_a_float_and_say_what_to_write(mode):
    for model in (Ruin(win=0.4), probdp.with_payoff(Ruin(), lambda coins: 0.1)):
        with pytest.raises(probdp.Error, match=r"Fraction\(") as caught:
            probdp.pull(model, **mode)
        assert "Ratio" not in str(caught.value)
    with pytest.raises(probdp.Error, match=r'Fraction\("0.9"\)'):
        probdp.pull(probdp.with_discount(Ruin(), 0.9), **mode)


def test_numbers_of_any_size():
    tiny = Fraction(1, 10**400)
    model = one_step(lambda next: (next(-(10**500), tiny), next.otherwise(0)))
    assert_in_every_type(probdp.pull, model, -(10**100))
    assert "about" in repr(probdp.pull(Ruin(1, 3000), exact=True))


def test_a_result_can_be_a_chance():
    inner, truth = Ruin(), Ruin(win=Ruin().truth(3)).truth(3)
    assert_encloses(probdp.pull(Ruin(win=probdp.pull(inner))), truth)
    assert probdp.pull(Ruin(win=probdp.pull(inner, exact=True)), exact=True).value == truth
    with pytest.raises(probdp.Error, match="exact"):
        probdp.pull(Ruin(win=probdp.pull(inner)), exact=True)


class Named(NamedTuple):
    row: int
    total: int


@dataclasses.dataclass(frozen=True)
class Frozen:
    row: int
    total: int


@pytest.mark.parametrize(
    "wrap",
    [str, lambda n: frozenset(range(n)), lambda n: (None, "x" * n), lambda n: Frozen(0, n)]
    + [lambda n: n + 10**30, lambda n: -n, np.int64, lambda n: n / 2, lambda n: Fraction(n, 3)],
)
def test_a_state_is_anything_hashable(wrap):
    coins, ruin = {wrap(n): n for n in range(11)}, Ruin()
    model = SimpleNamespace(
        start=lambda: wrap(3),
        transitions=lambda s, next: (
            next(wrap(coins[s] + 1), ruin.win),
            next.otherwise(wrap(coins[s] - 1)),
        ),
        absorbing=lambda s: ruin.absorbing(coins[s]),
        payoff=lambda s: ruin.payoff(coins[s]),
    )
    values = probdp.pull(model, exact=True).values()
    assert values == {wrap(n): ruin.truth(n) for n in range(11)}


@pytest.mark.parametrize("kind", [Named, Frozen, lambda *fields: fields])
def test_a_range_runs_along_the_last_field(kind):
    def total(state):
        return state[1] if isinstance(state, tuple) else state.total

    model = SimpleNamespace(
        start=lambda: kind(7, 0),
        transitions=lambda s, next: next.uniform(kind(7, total(s) + 1), kind(7, total(s) + 6)),
        absorbing=lambda s: total(s) >= 10,
        payoff=lambda s: s == kind(7, 10),
    )
    for question in (probdp.pull, probdp.push):
        assert_in_every_type(question, model, Fraction(17492167, 60466176))


def test_a_range_keeps_enums_and_truth_values():
    size = enum.IntEnum("Size", "small medium large")
    model = one_step(lambda next: next.uniform(size.small, size.large), lambda s: s is size.large)
    assert_in_every_type(probdp.pull, model, "1/3")
    model = one_step(lambda next: next.uniform((1, False), (1, True)), lambda s: s[1] is True)
    assert_in_every_type(probdp.pull, model, "1/2")


def test_everything_on_next_in_one_row():
    def row(next):
        next(100, "1/10", reward=7)
        next.uniform(1, 40, total="1/2")
        next(0, 0)
        next.otherwise(-5, reward=Fraction(1, 2))

    truth = Fraction(107, 10) + Fraction(41, 4) + Fraction(2, 5) * Fraction(-9, 2)
    for question in (probdp.pull, probdp.push, probdp.paths):
        assert_in_every_type(question, one_step(row), truth)


def test_a_draw_takes_dice_or_a_dict():
    assert_in_every_type(probdp.pull, one_step(lambda next: next.draw(probdp.dice(3, 6))), "21/2")
    coin = {"heads": "1/4", "tails": "3/4"}
    model = one_step(lambda next: next.draw(coin, lambda side: 8 * (side == "heads")))
    assert_in_every_type(probdp.pull, model, 2)


def test_a_step_limit_pays_where_it_stops_the_run():
    walk = SimpleNamespace(
        start=lambda: 0,
        moves=lambda: probdp.equally_likely([-1, 1]),
        absorbing=lambda x: False,
        payoff=lambda x: x * x,
        steps=lambda: 30,
    )
    for question in (probdp.pull, probdp.push):
        assert_in_every_type(question, walk, 30)
        assert_in_every_type(question, walk, 7, steps=7)
    assert probdp.pull(walk, exact=True, keep_steps=True).at(2, step=10) == 24
    course = probdp.push(walk, exact=True, steps=4, keep_steps=True)
    assert course.chance(0, step=2) == Fraction(1, 2)
    assert course.distribution() == {2 * k - 4: Fraction(math.comb(4, k), 16) for k in range(5)}
    assert course.unfinished == 1


def test_chances_may_change_with_the_step():
    def transitions(records, step, next):
        next(records + 1, Fraction(1, step + 1))
        next.otherwise(records)

    model = SimpleNamespace(
        start=lambda: 0, transitions=transitions, absorbing=lambda s: False, payoff=lambda s: s
    )
    for question in (probdp.pull, probdp.push):
        assert_in_every_type(question, model, sum(Fraction(1, k) for k in range(1, 10)), steps=9)


def test_very_many_steps():
    model = SimpleNamespace(
        start=lambda: 0,
        transitions=lambda s, next: (next(1 - s, "1/3"), next.otherwise(s)),
        absorbing=lambda s: False,
        payoff=lambda s: s,
    )
    steps, prime = 10**18, 998244353
    truth = (1 - pow(3, -steps, prime)) * pow(2, -1, prime) % prime
    assert probdp.pull(model, mod=prime, steps=steps).value == truth


def test_choices_have_a_best_action_and_a_value_each():
    assert_in_every_type(probdp.pull, Rerolls(), Fraction(14, 3))
    best = probdp.pull(Rerolls(), exact=True)
    assert [best.action((2, face)) for face in range(1, 7)] == ["roll"] * 4 + ["keep"] * 2
    assert best.policy()[(1, 4)] == "keep"
    assert best.action_value((2, 6), "roll").value == Fraction(17, 4)
    assert_encloses(probdp.pull(Rerolls()).action_value((1, 2), "roll"), Fraction(7, 2))
    with pytest.raises(probdp.Error, match="does not offer"):
        best.action_value((2, 6), "pass")
    with pytest.raises(probdp.Error, match="takes no action"):
        best.action((0, 6))


def test_two_players_take_turns():
    class Subtraction:  # Take 1 to 3 stones. Whoever takes the last wins.
        def start(self):
            return 21, "first"

        def actions(self, state):
            return np.arange(1, min(3, state[0]) + 1)

        def objective(self, state):
            return "maximize" if state[1] == "first" else "minimize"

        def transitions(self, state, taken, next):
            next((state[0] - taken, "second" if state[1] == "first" else "first"))

        def absorbing(self, state):
            return state[0] == 0

        def payoff(self, state):
            return state[1] == "second"

    best = probdp.pull(Subtraction(), exact=True)
    assert [best.at((n, "first")) for n in range(20)] == [n % 4 != 0 for n in range(20)]
    assert best.action((14, "second")) == 2


def test_every_state_of_a_box():
    class Boxed(Ruin):
        def space(self):
            return 0, self.goal

    values = probdp.pull(Boxed(first=0), exact=True, every_state=True).values()
    assert values == {n: Ruin().truth(n) for n in range(11)}
    with pytest.raises(probdp.Error, match="never solved"):
        probdp.pull(Boxed(first=0)).at(5)
    with pytest.raises(probdp.Error, match="space"):
        probdp.pull(Ruin(), every_state=True)


def test_an_endless_model_is_cut_where_it_is_negligible():
    endless = Ruin(goal=-1)
    model = probdp.with_payoff(endless, lambda coins: 1)
    found = probdp.pull(model, negligible=1e-15, value_range=(0, 1))
    assert_encloses(found, 1)
    assert 0 < found.dropped < 1e-9
    with pytest.raises(probdp.LimitError, match="max_states"):
        probdp.pull(model, max_states=1000)


def test_a_run_that_never_stops():
    stuck = SimpleNamespace(
        start=lambda: 0,
        transitions=lambda s, next: next(s),
        absorbing=lambda s: False,
        reward=lambda s: -1,
    )
    for mode in ({}, {"exact": True}, {"digits": 20}, {"mod": 101}):
        found = probdp.pull(stuck, **mode)
        assert (found.value, found.infinite) == (-math.inf, -1)
