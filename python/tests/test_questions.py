"""Adapters, dice, and the questions besides the value, against closed forms and enumeration."""

import collections
import itertools
import math
from fractions import Fraction
from types import SimpleNamespace

import pytest

import probdp
from support import PRIME, Rerolls, Ruin, UntilSix, assert_encloses, assert_in_every_type, one_step

FAIR = Ruin(win=Fraction(1, 2))


def test_other_payoffs_and_rewards():
    assert_in_every_type(probdp.pull, probdp.expected_steps(FAIR), 3 * 7)
    assert_in_every_type(probdp.pull, probdp.expected_steps(UntilSix()), 6)
    assert_in_every_type(probdp.pull, probdp.with_payoff(FAIR, lambda coins: coins), 3)
    assert_in_every_type(probdp.pull, probdp.with_reward(UntilSix(), lambda last: last == 1), 1)


def test_a_condition():
    class UntilSixOrOdd(UntilSix):
        def absorbing(self, last):
            return last in (1, 3, 5, 6)

    steps = probdp.expected_steps(UntilSixOrOdd())
    assert_in_every_type(probdp.pull, probdp.given(steps, lambda last: last == 6), Fraction(3, 2))
    with pytest.raises(probdp.Error, match="impossible"):
        probdp.pull(probdp.given(steps, lambda last: last == 2))


def test_a_discount():
    model = probdp.with_discount(probdp.expected_steps(UntilSix()), "9/10")
    assert_in_every_type(probdp.pull, model, 4)
    assert_in_every_type(probdp.push, model, 4)
    with pytest.raises(probdp.Error, match="from 0 to 1"):
        probdp.with_discount(FAIR, 1.03)


def test_a_policy():
    def keep_fours(state):
        return "keep" if state[1] >= 4 else "roll"

    assert_in_every_type(probdp.push, probdp.with_policy(Rerolls(), keep_fours), Fraction(37, 8))
    best = probdp.pull(Rerolls())
    for policy in (best, best.action, best.policy()):
        assert_in_every_type(probdp.push, probdp.with_policy(Rerolls(), policy), Fraction(14, 3))
    with pytest.raises(probdp.Error, match="offers only"):
        probdp.pull(probdp.with_policy(Rerolls(), lambda state: "pass"))
    with pytest.raises(probdp.Error, match="no action for state"):
        probdp.pull(probdp.with_policy(Rerolls(), {}))
    plan = probdp.pull(Rerolls(), steps=1, keep_steps=True)
    assert_in_every_type(probdp.push, probdp.with_policy(Rerolls(), plan), Fraction(17, 4))
    with pytest.raises(probdp.Error, match="solved for 1 steps"):
        probdp.pull(probdp.with_policy(Rerolls(), plan), steps=2)


def test_variance_visits_and_the_long_run():
    assert_in_every_type(probdp.variance, probdp.expected_steps(UntilSix()), 30)
    assert probdp.expected_visits(UntilSix(), exact=True).values() == dict.fromkeys(range(7), 1)
    ring = SimpleNamespace(
        start=lambda: 0, transitions=lambda s, next: next((s + 1) % 3), absorbing=lambda s: False
    )
    assert probdp.stationary(ring, exact=True).values() == dict.fromkeys(range(3), Fraction(1, 3))
    assert_encloses(probdp.stationary(ring).entry(2), Fraction(1, 3))
    assert probdp.stationary(ring).at("elsewhere") == 0


@pytest.mark.parametrize("mode", [{}, {"exact": True}, {"digits": 30}])
def test_the_stopping_time_is_geometric(mode):
    time, miss = probdp.stopping_time(UntilSix(), **mode), Fraction(5, 6)
    assert_encloses(time.chance(3), miss**2 / 6)
    assert_encloses(time.at_most(2.5), 1 - miss**2)
    assert_encloses(time.at_least(2.5), miss**2)
    assert_encloses(time.at_least(1000), miss**999)
    assert time.chance(2.5).value == 0
    assert (time.quantile(0.5), time.quantile("95%")) == (4, 17)
    assert [value for value, _ in time][:3] == [1, 2, 3]


def test_an_exact_list_goes_on_until_little_is_left():
    time = probdp.stopping_time(UntilSix(), exact=True)
    assert dict(time) == {k: Fraction(5, 6) ** (k - 1) / 6 for k in range(1, len(time) + 1)}
    assert time.rest.value == Fraction(5, 6) ** len(time) < 1e-6


def test_the_total_and_the_end():
    total = probdp.total_reward(UntilSix(), exact=True)
    assert total.chance(8).value == Fraction(1, 36) + Fraction(1, 216)
    assert probdp.total_reward(UntilSix(), mod=PRIME).chance(6).value == pow(6, -1, PRIME)
    end = probdp.distribution_of(FAIR, lambda coins: "rich" if coins else "broke", exact=True)
    assert dict(iter(end)) == {"broke": Fraction(7, 10), "rich": Fraction(3, 10)}
    assert dict(end) == dict(iter(end))
    assert end.at_most("broke").value == Fraction(7, 10)
    assert end.quantile("0.7") == "broke"


def test_paths_through_a_grid():
    grid = SimpleNamespace(
        start=lambda: (0, 0),
        moves=lambda: probdp.equally_likely([(0, 1), (1, 0)]),
        absorbing=lambda s: max(s) > 40 or s == (40, 40),
        payoff=lambda s: s == (40, 40),
    )
    assert probdp.count_paths(grid).value == math.comb(80, 40)
    assert probdp.count_paths(grid, mod=PRIME).value == math.comb(80, 40) % PRIME
    assert probdp.shortest_path(FAIR) == list(range(3, 11))
    assert probdp.find_path(grid)[-1] == (40, 40)
    assert probdp.distances(FAIR) == {coins: abs(coins - 3) for coins in range(11)}


def test_a_simulation_is_near_and_repeats():
    found = probdp.simulate(FAIR, runs=20_000)
    assert found.low < 0.3 < found.high < found.low + 0.05
    assert found == probdp.simulate(FAIR, runs=20_000) != probdp.simulate(FAIR, runs=20_000, seed=2)


def tally(values):
    counts = collections.Counter(values)
    return {value: Fraction(count, counts.total()) for value, count in counts.items()}


def test_dice_match_enumeration():
    throws = [sorted(throw) for throw in itertools.product(range(1, 7), repeat=4)]
    assert probdp.dice(4, 6) == tally(map(sum, throws))
    assert probdp.keep_highest(4, 6, 3) == tally(sum(throw[1:]) for throw in throws)
    assert probdp.keep_lowest(4, 6, 1) == tally(throw[0] for throw in throws)
    assert probdp.rolls(4, 6) == tally(map(tuple, throws))
    assert probdp.binomial(4, "1/6") == tally(throw.count(6) for throw in throws)
    hands = itertools.combinations(range(9), 4)
    assert probdp.hypergeometric(9, 3, 4) == tally(sum(c < 3 for c in hand) for hand in hands)


def test_dice_combine():
    d6, pairs = probdp.dice(1, 6), list(itertools.product(range(1, 7), repeat=2))
    assert 10 - (d6 + d6) + 1 == tally(11 - a - b for a, b in pairs)
    assert d6.mean() == Fraction(7, 2)
    assert d6 - d6 == tally(a - b for a, b in pairs)
    assert d6.map(lambda a: d6 + 6 if a == 6 else a) == tally(a + b * (a == 6) for a, b in pairs)
    assert probdp.outcomes([(1, "25%"), (2, "1/2"), (1, "1/4")]) == probdp.dice(1, 2)
    with pytest.raises(probdp.Error, match="sum"):
        probdp.outcomes({1: "1/2"})


def test_a_table_made_from_a_float_stays_inexact():
    model = one_step(lambda next: next.draw(probdp.binomial(10, 0.3)))
    assert_encloses(probdp.pull(model), 10 * Fraction(0.3))
    with pytest.raises(probdp.Error, match="exact"):
        probdp.pull(model, exact=True)


def test_a_function_is_verified():
    def right(coins):
        return (1 - 1.5**coins) / (1 - 1.5**10)

    assert probdp.verify(range(11), Ruin, right) is None
    assert probdp.verify(range(11), Ruin, Ruin().truth) is None
    assert probdp.verify([2], Ruin, lambda n: probdp.pull(Ruin(n), mod=101), mod=101) is None
    assert probdp.verify([2], lambda n: [Ruin(n), Ruin(3)], lambda n: [right(n), right(3)]) is None
    wrong = probdp.verify(range(11), Ruin, lambda n: round(right(n), 6))
    assert (wrong.parameter, wrong.claim) == (1, round(right(1), 6))
    assert wrong.absolute_error == pytest.approx(abs(wrong.claim - right(1)), rel=1e-6)
    assert probdp.verify(range(11), Ruin, lambda n: round(right(n), 6), absolute=1e-6) is None
    assert probdp.verify([1], Ruin, lambda n: Ruin().truth(n) + Fraction(1, 10**30))
    assert probdp.verify([1], Ruin, lambda n: math.nan)
    worst = probdp.verify(range(1, 10), Ruin, lambda n: right(n) * (1 + n % 7 / 100), worst=True)
    assert worst.parameter == 6
    with pytest.raises(probdp.Error, match="nothing was verified"):
        probdp.verify([], Ruin, right)


def test_a_model_is_verified():
    report = probdp.verify(Ruin(), claim=float(Ruin().truth(3)))
    assert report
    assert report.exact == Ruin().truth(3)
    assert probdp.verify(Rerolls(), every_state=True)
    assert not probdp.verify(Ruin(), claim=0.04)
    assert probdp.check_model(Ruin())


def test_a_check_finds_a_model_that_changes_its_mind():
    calls = itertools.count()
    check = probdp.check_model(one_step(lambda next: next(calls.__next__())))
    assert not check
    assert check.findings[0].fatal
