"""Tables, plots, and how results print."""

import sys
from fractions import Fraction
from types import SimpleNamespace

import matplotlib.pyplot as plt
import pytest

import probdp
from support import Rerolls, Ruin, UntilSix, one_step


def test_a_table_has_a_row_for_each_state():
    table = probdp.pull(Ruin()).table()
    assert (list(table.index), list(table)) == (list(range(11)), ["value", "lower", "upper"])
    for coins, row in table.iterrows():
        assert row["lower"] <= Ruin().truth(coins) <= row["upper"]
    table = probdp.pull(Rerolls(), exact=True).table()
    assert table.loc[(2, 1)].to_dict() == {"value": Fraction(17, 4), "action": "roll"}
    assert probdp.stopping_time(UntilSix(), exact=True).table()["chance"][2] == Fraction(5, 36)
    course = probdp.push(Ruin(), exact=True, steps=4, keep_steps=True).course()
    assert course.loc[2, 3] == Fraction(12, 25)


def test_a_distribution_says_what_it_leaves_out():
    stuck = SimpleNamespace(
        start=lambda: 0,
        transitions=lambda s, next: next(s) if s else next.uniform(1, 2),
        absorbing=lambda s: s == 1,
    )
    time = probdp.stopping_time(stuck)
    assert "a chance of 0.5 is not listed" == time.plot().get_title() in repr(time)


def test_a_result_prints_and_converts():
    exact, rounded = probdp.pull(UntilSix(), exact=True), probdp.pull(Ruin())
    assert (str(exact), repr(exact), float(exact)) == ("21", "<PullResult: 21>", 21.0)
    assert str(rounded) == f"{rounded.value} in [{rounded.lower}, {rounded.upper}]"
    assert f"{rounded:.1%}" == "4.2%"
    assert exact > rounded
    assert max(rounded, 0.01) is rounded
    assert repr(probdp.pull(UntilSix(), mod=11)) == "<PullResult: 10 modulo 11>"


def test_a_notebook_shows_text_as_text():
    model = one_step(lambda next: next("<b>$1$"), payoff=lambda state: 7)
    results = [probdp.pull(model), probdp.push(model), probdp.expected_visits(model)]
    for result in [*results, probdp.distribution_of(model, str)]:
        assert "<td>&lt;b&gt;$1$</td>" in result._repr_html_()
    assert "<td>keep</td>" in probdp.pull(Rerolls())._repr_html_()
    labels = probdp.pull(model).plot().get_yticklabels()
    assert r"<b>\$1\$" in [label.get_text() for label in labels]


def test_one_field_is_a_line_or_bars():
    _, (left, right) = plt.subplots(1, 2)
    assert probdp.pull(Ruin()).plot(ax=left) is left
    assert left.lines[0].get_ydata() == pytest.approx([Ruin().truth(n) for n in range(11)])
    probdp.stopping_time(UntilSix()).plot(right)
    assert [bar.get_height() for bar in right.patches[:2]] == pytest.approx([1 / 6, 5 / 36])
    assert right.get_xlabel() == "steps"


def test_two_fields_are_a_map():
    best = probdp.pull(Rerolls())
    cells = best.plot().collections[0].get_array()
    assert cells.T[0].tolist() == pytest.approx([1, 3.5, 4.25])
    ax = best.plot(show="action")
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["keep", "roll"]
    assert ax.collections[0].get_array().tolist() == [[1, 1, 1, 0, 0, 0], [1, 1, 1, 1, 0, 0]]
    assert ax.yaxis_inverted()
    line = best.plot(where=lambda state: state[0] == 1).lines[0]
    assert line.get_ydata() == pytest.approx([3.5, 3.5, 3.5, 4, 5, 6])
    ax.figure.canvas.draw()


def test_a_state_that_is_never_reached_stays_blank():
    model = one_step(lambda next: [next((x, y), "1/6") for x in (0, 10, 30) for y in (0, 1)], sum)
    cells = probdp.pull(model).plot(where=lambda s: s != "start").collections[0].get_array()
    assert cells.T.tolist() == [[0, 10, None, 30], [1, 11, None, 31]]


def test_more_fields_are_a_slice_that_says_so():
    cube = SimpleNamespace(
        start=lambda: (0, 0, 0),
        moves=lambda: probdp.equally_likely([(1, 0, 0), (0, 1, 0), (0, 0, 1)]),
        absorbing=lambda s: sum(s) == 9,
        payoff=max,
    )
    assert probdp.pull(cube).plot().get_title() == "where state[0] = 0"


def test_progress_is_a_line_that_is_wiped(capsys, monkeypatch):
    monkeypatch.setattr(probdp._progress._Line, "_QUIET_SECONDS", 0)
    probdp.pull(Ruin(goal=100_000, win=0.5), progress=True)
    first, *_, last, end = capsys.readouterr().err.split("\r")
    assert first.startswith("probdp: ")
    assert (last.strip(), end) == ("", "")
    probdp.pull(Ruin(goal=100_000, win=0.5))
    assert capsys.readouterr().err == ""


def test_a_missing_package_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ModuleNotFoundError, match="pip install pandas"):
        probdp.pull(Ruin()).table()
