"""Chain and DecisionProcess: what they take, what they refuse, and published values."""

import math
import sys
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import probdp
from support import assert_encloses

# The Land of Oz, from Kemeny and Snell's Finite Markov Chains.
DAYS = ["rain", "nice", "snow"]
OZ = pd.DataFrame([[0.5, 0.25, 0.25], [0.5, 0, 0.5], [0.25, 0.25, 0.5]], DAYS, DAYS)
DRUNKARD = [[2, 0, 0, 0, 0], [1, 0, 1, 0, 0], [0, 1, 0, 1, 0], [0, 0, 1, 0, 1], [0, 0, 0, 0, 2]]
# The forest of pymdptoolbox's documentation: wait, or cut.
FOREST = np.array([[[0.1, 0.9, 0], [0.1, 0, 0.9], [0.1, 0, 0.9]], [[1, 0, 0]] * 3])
TIMBER = np.array([[0, 0], [0, 1], [4, 2]])


def listed(frame):
    return frame.rename_axis(index="from", columns="to").stack().rename("p").reset_index()


@pytest.mark.parametrize(
    "make",
    [
        lambda: probdp.Chain(OZ),
        lambda: probdp.Chain(OZ[DAYS[::-1]]),
        lambda: probdp.Chain(OZ.T, by_columns=True),
        lambda: probdp.Chain(OZ.replace(0, np.nan)),
        lambda: probdp.Chain(OZ.rename_axis("from").reset_index()),
        lambda: probdp.Chain(listed(OZ)),
        lambda: probdp.Chain(OZ.stack()),
        lambda: probdp.Chain(OZ.to_dict("index")),
        lambda: probdp.Chain(OZ.to_numpy() * 4, states=DAYS, normalize=True),
        lambda: probdp.Chain(sparse.lil_array(OZ.to_numpy()), states=np.array(DAYS)),
        lambda: probdp.Chain(probdp.Chain(OZ).table()),
        lambda: probdp.Chain(probdp.Chain(OZ).matrix(exact=True)),
    ],
)
def test_the_land_of_oz(make):
    chain = make()
    assert chain.stationary().to_dict() == pytest.approx({"rain": 0.4, "nice": 0.2, "snow": 0.4})
    times = np.array([[0, 12, 10], [8, 0, 8], [10, 12, 0]]) / 3
    assert chain.passage_times().loc[DAYS, DAYS].to_numpy() == pytest.approx(times)
    assert_encloses(chain.expected_steps("snow", start="rain"), Fraction(10, 3))


def test_the_drunkards_walk():
    walk = probdp.Chain(DRUNKARD, normalize=True)
    assert walk.expected_steps(exact=True).tolist() == [0, 3, 4, 3, 0]
    assert walk.absorption(exact=True)[4].tolist() == [Fraction(n, 4) for n in range(5)]
    assert walk.expected_visits(start=2).tolist() == pytest.approx([0.5, 1, 2, 1, 0.5])
    assert walk.chance(4, steps=2).tolist() == [0, 0, 0.25, 0.5, 1]
    assert walk.chance(4, start={1: "1/3", 2: "2/3"}, exact=True).value == Fraction(5, 12)
    assert walk.expected_steps(4).tolist() == [math.inf] * 4 + [0]
    assert walk.closed_classes() == [[0], [4]]
    given = walk.expected_steps(given=4).tolist()
    assert given[1:] == pytest.approx([(16 - n * n) / 3 for n in range(1, 5)])
    assert math.isnan(given[0])
    steps = walk.model(expect="steps", start=2)
    assert probdp.variance(steps, exact=True).value == 8
    assert probdp.stopping_time(steps).quantile("3/4") == 4
    with pytest.warns(probdp.Note, match="depends on the start"):
        walk.stationary()


def test_each_way_to_name_a_target():
    chain, wet = probdp.Chain(OZ), ["rain", "snow"]
    mask = pd.Series({"snow": True, "nice": False, "rain": True})
    for target in (wet, set(wet), np.array([True, False, True]), mask, lambda day: day != "nice"):
        assert chain.expected_steps(target).tolist() == [0, 1, 0]
    with pytest.raises(probdp.Error, match="Did you mean 'snow'"):
        chain.chance("snw")


def test_rewards_by_state_and_by_transition():
    for rewards in ([1, 0, 0], {"rain": 1}, OZ.mul([1, 0, 0], axis=0).ne(0).astype(int)):
        days = probdp.Chain(OZ, rewards).expected_reward("snow")
        assert days.tolist() == pytest.approx([8 / 3, 4 / 3, 0])


def test_rounded_rows_are_rescaled_with_a_note():
    with pytest.warns(probdp.Note, match="rescaled 3 rows"):
        chain = probdp.Chain([[0.333] * 3] * 3)
    assert chain.stationary().tolist() == pytest.approx([1 / 3] * 3)
    assert probdp.Chain(np.full((7, 7), 1 / 7)).notes == []


@pytest.mark.parametrize(
    ("matrix", "words"),
    [
        ([[0.5, 0.5]], "square"),
        ([[1], [0.5, 0.5]], "different lengths"),
        ([], "square"),
        ("weather.csv", "load"),
        ([[0.5, math.nan], [0, 1]], "NaN"),
        ([[1.5, -0.5], [0, 1]], "negative"),
        ([[3, 1], [2, 2]], "normalize=True"),
        ([[0.9, 0.5], [0.1, 0.5]], "by_columns=True"),
        ([[1j, 0], [0, 1]], "real"),
        ([["half", "1/2"], [0, 1]], "half"),
        (pd.DataFrame(np.eye(2), ["a", "a"], ["a", "b"]), "twice"),
    ],
)
def test_a_wrong_matrix(matrix, words):
    with pytest.raises(probdp.Error, match=words):
        probdp.Chain(matrix)


def test_questions_with_no_answer():
    with pytest.raises(probdp.Error, match="astype"):
        probdp.Chain(OZ).stationary(exact=True)
    with pytest.raises(probdp.Error, match="stationary"):
        probdp.Chain(OZ).distribution()
    assert probdp.Chain(OZ.astype(str)).stationary(exact=True)["nice"] == Fraction(1, 5)


LOG = pd.DataFrame({"from": [1, 1, 1, 1, 2], "to": [1, 1, 1, 2, 1]})


@pytest.mark.filterwarnings("ignore::probdp.Note")
@pytest.mark.parametrize(
    "counted",
    [
        LOG,
        pd.DataFrame([(1, 1, 2), (1, 1, 1), (1, 2, 1), (2, 1, 1)]),
        LOG.value_counts(),
        LOG.groupby(["from", "to"]).size().reset_index(),
        LOG.groupby(["from", "to"]).size().to_frame(),
        LOG.groupby(["from", "to"], as_index=False).size(),
        LOG.groupby("from")["to"].value_counts(normalize=True).reset_index(),
        *(
            pd.crosstab(LOG["from"], LOG["to"], margins=True, normalize=how)
            for how in (False, True, "index")
        ),
        pd.DataFrame({1: [3, 1], 2: [1, 0], "Total": [4, 1]}, [1, 2]),
    ],
)
def test_each_way_that_pandas_counts_steps(counted):
    chances = probdp.Chain(counted, normalize=True).matrix().to_dict("index")
    assert chances == {1: {1: 0.75, 2: 0.25}, 2: {1: 1, 2: 0}}


def test_states_that_look_like_something_else():
    assert (
        probdp.Chain(OZ.rename(index={"snow": "All"}, columns={"snow": "All"})).states[2] == "All"
    )
    with pytest.warns(probdp.Note, match="row and no column"):
        funnel = probdp.Chain(pd.crosstab([0, 0, 1], [2, 3, 3]), normalize=True)
    assert funnel.chance(3).to_dict() == {0: 0.5, 1: 1, 2: 0, 3: 1}


def test_repeats_in_a_sparse_matrix_add_up_in_full():
    steps = sparse.coo_array((np.ones(400, "u1"), ([0] * 400, [0] * 300 + [1] * 100)), (2, 2))
    assert probdp.Chain(steps, normalize=True).expected_steps(exact=True)[0] == 4


def test_runs_are_counted():
    chain = probdp.Chain.fit([list("aabab"), ["b", "b", None, "c", "a"]])
    assert chain.matrix(exact=True).to_dict("index") == {
        "a": {"a": Fraction(1, 3), "b": Fraction(2, 3), "c": 0},
        "b": {"a": Fraction(1, 2), "b": Fraction(1, 2), "c": 0},
        "c": {"a": 1, "b": 0, "c": 0},
    }
    assert "6 observed steps" in chain.notes[0]
    log = pd.DataFrame({"user": [1, 2, 1, 2], "state": list("abba")})
    by_user = log.groupby("user")["state"]
    for runs in (
        "abab",
        pd.Series(list("abab")),
        np.array([list("abab")]),
        by_user,
        dict(list(by_user)),
    ):
        assert probdp.Chain.fit(runs).matrix().to_numpy().tolist() == [[0, 1], [1, 0]]
    for unclear in (["abab", "ba"], [[1, 2], 3], [[1]], 7, log):
        with pytest.raises(probdp.Error):
            probdp.Chain.fit(unclear)


@pytest.mark.parametrize(
    "make",
    [
        lambda: probdp.DecisionProcess(FOREST, TIMBER),
        lambda: probdp.DecisionProcess([sparse.csr_matrix(x) for x in FOREST], TIMBER),
        lambda: probdp.DecisionProcess(FOREST, TIMBER.T[:, :, None].repeat(3, axis=2)),
        lambda: probdp.DecisionProcess(
            dict(enumerate(map(pd.DataFrame, FOREST))), pd.DataFrame(TIMBER)
        ),
        lambda: probdp.DecisionProcess(probdp.DecisionProcess(FOREST, TIMBER).table()),
    ],
)
def test_the_forest(make):
    best = make().solve(discount=0.9, objective="maximize")
    assert best.table()["value"].tolist() == pytest.approx([26.244, 29.484, 33.484])
    assert best.policy() == {0: 0, 1: 0, 2: 0}
    plan = make().solve(discount=0.9, objective="maximize", steps=3, keep_steps=True)
    assert list(plan.values().values()) == pytest.approx([2.6973, 5.9373, 9.9373])
    assert plan.action(1, step=2) == 1


def test_an_action_that_a_state_does_not_offer():
    barred = np.where([[0, 0], [1, 0], [0, 0]], -np.inf, TIMBER)
    empty = FOREST * np.array([[1, 0, 1], [1, 1, 1]])[:, :, None]
    for arrays in ((FOREST, barred), (empty, TIMBER)):
        best = probdp.DecisionProcess(*arrays, actions=["wait", "cut"]).solve(0.9)
        assert best.action(1) == "cut"
        assert best.value == pytest.approx(0.81 / 0.181)


def test_a_large_process_matches_plain_iteration():
    size, random = 6000, np.random.default_rng(0)
    matrices = [
        sparse.random_array((size, size), density=6 / size, rng=random) + sparse.eye_array(size)
        for _ in range(3)
    ]
    rewards = random.normal(size=(size, 3))
    best = probdp.DecisionProcess(matrices, rewards, normalize=True).solve(0.9).table()
    values, sums = np.zeros(size), [matrix.sum(axis=1) for matrix in matrices]
    for _ in range(400):
        worth = rewards.T + 0.9 * np.array(
            [m @ values / s for m, s in zip(matrices, sums, strict=True)]
        )
        values = worth.max(axis=0)
    assert (best["lower"] <= values + 1e-13).all()
    assert (values - 1e-13 <= best["upper"]).all()
    assert best["value"].to_numpy() == pytest.approx(values, rel=1e-9)
    assert (best["action"] == worth.argmax(axis=0)).all()


def test_no_python_runs_for_each_state():
    def lines_run(size):
        count = 0

        def trace(frame, event, argument):
            nonlocal count
            count += 1
            return trace

        matrix = sparse.eye_array(size, k=1, format="csr")
        sys.settrace(trace)
        try:
            assert probdp.Chain(matrix).expected_steps()[0] == size - 1
            assert probdp.DecisionProcess([matrix, matrix], np.ones(size)).solve(0.5).tight
        finally:
            sys.settrace(None)
        return count

    assert lines_run(1000) + 1000 > lines_run(20_000)
