"""Seeded random processes, in each form that they can be given in, against the oracle."""

import itertools
import math
import pickle
from fractions import Fraction
from random import Random
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import oracle
import probdp
from support import PRIME, residue

pytestmark = pytest.mark.filterwarnings("ignore::probdp.Note")

MODES = [{}, {"exact": True}, {"digits": 25}, {"mod": PRIME}]


def in_some_form(random, chances, mode):
    is_exact = "exact" in mode or "mod" in mode
    array = np.array(chances, dtype=object if is_exact else float)
    forms = [array, array.tolist(), array.astype(str), pd.DataFrame(array)]
    forms += [] if is_exact else [sparse.coo_array(array), sparse.csc_matrix(array, dtype="f")]
    return random.choice(forms)


def assert_same(found, truths, mode):
    for x, truth in zip(found, truths, strict=True):
        if truth == math.inf or "exact" in mode:
            assert x == truth
        elif "mod" in mode:
            assert x == residue(Fraction(truth))
        else:
            assert abs(Fraction(x) - truth) <= abs(truth) / 10 ** (mode.get("digits", 10) - 1)


@pytest.mark.parametrize("seed", range(120))
def test_a_chain(seed):
    random, mode = Random(seed), MODES[seed % 4]
    size = random.randint(2, 7)
    chances, rewards = oracle.random_chances(random, size), random.choices(range(1, 5), k=size)
    target, avoided = random.sample(range(size), 2)
    chain = probdp.Chain(in_some_form(random, chances, mode), rewards)
    chain = pickle.loads(pickle.dumps(chain)) if seed % 3 == 0 else chain

    assert_same(chain.chance(target, **mode), oracle.reach(chances, [target]), mode)
    assert_same(
        chain.chance(target, avoid=avoided, **mode),
        oracle.reach(chances, [target], [avoided]),
        mode,
    )
    assert_same(
        chain.expected_reward(target, **mode), oracle.until(chances, rewards, [target]), mode
    )
    discounted = oracle.totals(chances, rewards, range(size), Fraction(3, 4))
    assert_same(chain.expected_reward(discount="3/4", **mode), discounted, mode)
    later = np.linalg.matrix_power(np.array(chances), 5)[avoided]
    assert_same(chain.distribution(start=avoided, steps=5, **mode), later, mode)

    times, returns = chain.passage_times(**mode), chain.passage_times(returns=True, **mode)
    for to in range(size):
        steps = oracle.until(chances, [1] * size, [to])
        back = 1 + sum(p * x for p, x in zip(chances[to], steps, strict=True) if p)
        assert_same(times[to], steps, mode)
        assert_same(chain.expected_steps(to, **mode), steps, mode)
        one = chain.expected_steps(start=to, returns=True, **mode).value
        assert_same([returns.loc[to, to], one], [back, back], mode)

    shares = [Fraction(0)] * size
    for closed in chain.closed_classes():
        for state in closed:
            steps = oracle.until(chances, [1] * size, [state])
            back = 1 + sum(p * x for p, x in zip(chances[state], steps, strict=True) if p)
            shares[state] = oracle.reach(chances, closed)[0] / back
    assert sum(shares) == 1
    assert_same(chain.stationary(**mode), shares, mode)


def as_model(matrices, rewards, objective):
    def transitions(state, action, next):
        for to, chance in enumerate(matrices[action][state]):
            next(to, chance)

    return SimpleNamespace(
        starts=lambda next: next.uniform(0, len(rewards) - 1),
        actions=lambda state: range(len(matrices)),
        objective=lambda state: objective,
        transitions=transitions,
        absorbing=lambda state: False,
        reward=lambda state, action: rewards[state][action],
    )


@pytest.mark.parametrize("seed", range(80))
def test_a_decision_process(seed):
    random, mode = Random(seed), MODES[seed % 4]
    size, best = random.randint(1, 5), random.choice([min, max])
    matrices = [oracle.random_chances(random, size) for _ in range(2)]
    rewards = [[random.randint(-3, 5) for _ in matrices] for _ in range(size)]
    discount = Fraction(random.choice([1, 8, 15]), 16)

    def under(policy):
        return [matrices[a][s] for s, a in enumerate(policy)]

    def worth(policy):
        gains = [rewards[s][a] for s, a in enumerate(policy)]
        return oracle.totals(under(policy), gains, range(size), discount)

    policies = list(itertools.product(range(2), repeat=size))
    truths = [best(each) for each in zip(*map(worth, policies), strict=True)]
    process = probdp.DecisionProcess(
        [in_some_form(Random(seed), x, mode) for x in matrices], rewards
    )
    model = probdp.with_discount(as_model(matrices, rewards, best), discount)
    for found in (process.solve(discount, objective=best, **mode), probdp.pull(model, **mode)):
        for result in (found, pickle.loads(pickle.dumps(found))):
            assert_same(result.table()["value"], truths, mode)
            assert worth([result.action(s) for s in range(size)]) == truths

    chances = zip(*(oracle.reach(under(policy), [0]) for policy in policies), strict=True)
    reached = process.solve(target=0, objective=best, **mode)
    truths = list(map(best, chances))
    assert_same(reached.values().values(), truths, mode)
    assert_same(process.following(reached).chance(0, **mode), truths, mode)
