"""Each mistake gets a message with its cause and its remedy, in Python's words."""

import math
import re
from collections import namedtuple
from fractions import Fraction
from types import SimpleNamespace

import pytest

import probdp
from support import Rerolls, Ruin, one_step

WORDS_OF_CPP = re.compile(r"::|Ratio\b|Rational|\bconst\b|<[A-Z]\w*>|(?<!\S)--[a-z]")

Hero, Boss = namedtuple("Hero", "health"), namedtuple("Boss", "health")


def message_of(question, *arguments, **options):
    with pytest.raises(probdp.Error) as caught:
        question(*arguments, **options)
    assert not WORDS_OF_CPP.search(str(caught.value))
    return str(caught.value)


def changed(model, **members):
    """A member that is given as None is taken away."""
    own = {name: getattr(model, name) for name in dir(model) if callable(getattr(model, name))}
    kept = {name: x for name, x in (own | members).items() if x is not None and name[0] != "_"}
    return SimpleNamespace(**kept)


@pytest.mark.parametrize(
    ("model", "member", "misspelt", "signature"),
    [
        (Ruin(), "start", "strat", "start(self)"),
        (Ruin(), "transitions", "transition", "transitions(self, state, next)"),
        (Ruin(), "absorbing", "is_absorbing", "absorbing(self, state)"),
        (Ruin(), "payoff", "pay_off", "payoff(self, state)"),
        (Rerolls(), "actions", "action", "actions(self, state)"),
        (Rerolls(), "objective", "objectve", "objective(self, state)"),
        (Rerolls(), "transitions", "Transitions", "transitions(self, state, action, next)"),
    ],
)
def test_a_missing_or_misspelt_member(model, member, misspelt, signature):
    assert signature in message_of(lambda: probdp.pull(changed(model, **{member: None})).value)
    renamed = changed(model, **{member: None, misspelt: getattr(model, member)})
    message = message_of(probdp.pull, renamed)
    assert signature in message
    assert misspelt in message


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"rewards": lambda state: 1}, "reward(self, state)"),
        ({"step": lambda: 5}, "steps(self)"),
        ({"steps": 5}, "give the data another name"),
        ({"start": 3}, "start(self)"),
        ({"transitions": lambda state: []}, "transitions(self, state, next)"),
        ({"absorbing": lambda: True}, "absorbing(self, state)"),
        ({"starts": lambda next: next(1)}, "both start and starts"),
        ({"transitions": lambda state, action, next: next(0)}, "actions(self, state)"),
        ({"start": lambda: [3]}, "hashable"),
        ({"payoff": lambda state: None}, "None"),
        ({"payoff": lambda state: math.nan}, "finite"),
        ({"transitions": lambda state, next: [(state + 1, 1)]}, "next("),
        ({"transitions": lambda state, next: (yield state + 1)}, "yields"),
    ],
)
def test_a_member_of_the_wrong_form(members, words):
    assert words in message_of(probdp.pull, changed(Ruin(), **members))


@pytest.mark.parametrize(
    ("row", "words"),
    [
        (lambda next: next(1, "1/2"), "sum"),
        (lambda next: (next(1, 2), next.otherwise(0)), "1"),
        (lambda next: (next(1, -1), next(2, 2)), "negative"),
        (lambda next: (next(1, Fraction(0.1)), next(2, Fraction(0.9))), "1 + 2.77"),
        (lambda next: (next(Hero(0), "1/2"), next.otherwise(Boss(0))), "dataclasses"),
        (lambda next: next(1, "0.9999999"), "rounded"),
        (lambda next: next(1, "half"), "half"),
        (lambda next: next(1, "1/0"), "1/0"),
        (lambda next: next(1, 1j), "Fraction"),
        (lambda next: next({1}), "hashable"),
        (lambda next: next.uniform(5, 1), "empty"),
        (lambda next: next.uniform("a", "c"), "needs ints"),
        (lambda next: next.uniform((0, 1), (1, 2)), "last coordinate"),
        (lambda next: (next.otherwise(1), next.otherwise(2)), "otherwise"),
        (lambda next: next.draw([1, 2]), "table of outcomes"),
    ],
)
def test_a_wrong_row_names_its_state(row, words):
    for mode in ({}, {"exact": True}):
        assert words in message_of(probdp.pull, one_step(row), **mode)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"exact": True, "mod": 7}, "give one"),
        ({"mod": 12}, "prime"),
        ({"steps": -1}, "whole number"),
        ({"steps": 2.5}, "whole number"),
        ({"digits": 0}, "whole number"),
        ({"exact": "yes"}, "True or False"),
        ({"tolerance": -1}, "tolerance"),
        ({"tolerance": math.nan}, "tolerance"),
        ({"value_range": 1}, "pair"),
    ],
)
def test_a_wrong_option(options, words):
    assert words in message_of(probdp.pull, Ruin(), **options)


def test_other_slips():
    assert "Ruin()" in message_of(probdp.pull, Ruin)
    assert "with_policy" in message_of(probdp.push, Rerolls())
    assert "keep_steps=True" in message_of(probdp.pull(Ruin(), steps=5).at, 3, step=2)
    with pytest.raises(TypeError, match="Did you mean 'tolerance'"):
        probdp.pull(Ruin(), tolerence=1e-3)


def test_the_step_and_the_action_cannot_be_swapped():
    swapped = changed(Rerolls(), transitions=lambda s, step, way, next: next((0, 1)))
    assert "state, action, step, next" in message_of(probdp.pull, swapped, steps=3)
    assert "state, action" in message_of(probdp.pull, changed(Rerolls(), reward=lambda s, step: 1))
    named_so = changed(Rerolls(), transitions=lambda s, step, next: next((0, 1)))
    assert probdp.pull(changed(named_so, reward=lambda s, step: 1), exact=True).value == 2


def test_an_event_is_no_state():
    for event in (lambda coins: coins == 10, [0, 10]):
        assert "with_payoff" in message_of(probdp.push(Ruin()).chance, event)


@pytest.mark.parametrize("mode", [{}, {"exact": True}, {"mod": 101}])
def test_a_distribution_notices_that_its_model_has_changed(mode):
    chance = "1/2"
    model = changed(Ruin(), transitions=lambda s, next: (next(0, chance), next.otherwise(s)))
    time = probdp.stopping_time(model, **mode)
    before = time.at_least(2).value
    chance = "1/100"
    assert "has changed" in message_of(time.at_least, 500)
    assert time.at_least(2).value == before


def test_next_is_dead_after_its_row():
    kept = []
    probdp.pull(one_step(lambda next: (kept.append(next), next(1))))
    assert "next" in message_of(kept[0], 2)
