"""One model, many questions."""

import dataclasses
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ._errors import Error
from ._lattice import State
from ._numbers import Amount, exact_number
from ._results import PullResult
from ._subject import Adapted, Model, Subject, subject_of, without_choices
from ._trait import Function, Trait, parameters_of


def _adapted(model: Model, change: Callable[[Subject, Any], Subject], argument: Any) -> Adapted:
    adapted = Adapted(model, change, argument)
    subject_of(adapted)  # so that a mistake is reported where it is made
    return adapted


def _trait_in(subject: Subject, adapter: str) -> Trait:
    if isinstance(subject.process, Trait):
        return subject.process
    raise Error(
        f"{adapter} is for a model with the trait's members. Ask a chain by its own methods, such "
        "as expected_steps() and model(), give it rewards=, and fix choices with following()"
    )


def _takes_two(function: Any, adapter: str, example: str, *, may_take_two: bool = False) -> bool:
    """Whether it needs two arguments. Throws unless it can be called as the adapter would."""
    counts = parameters_of(function).counts if callable(function) else range(0)
    if 1 not in counts and not (may_take_two and 2 in counts):
        raise Error(f"{adapter} needs a function like {example}, and has {function!r}")
    return 1 not in counts


def _paying(subject: Subject, trait: Trait, **members: Any) -> Subject:
    """With those members in place of all that it paid and collected."""
    bare = dataclasses.replace(
        trait,
        payoff=None,
        reward=None,
        reward_takes_action=False,
        keeps_edge_rewards=False,
        bounds=None,
    )
    return dataclasses.replace(subject, process=dataclasses.replace(bare, **members))


def _with_payoff(subject: Subject, payoff: Function) -> Subject:
    _takes_two(payoff, "with_payoff", "lambda state: state == 6")
    return _paying(subject, _trait_in(subject, "with_payoff"), payoff=payoff)


def with_payoff(model: Model, payoff: Callable[[State], Amount]) -> Adapted:
    """The model, paying `payoff(state)` where it stops, with no other payoff or reward."""
    return _adapted(model, _with_payoff, payoff)


def _with_reward(subject: Subject, reward: Function) -> Subject:
    trait = _trait_in(subject, "with_reward")
    takes_action = _takes_two(
        reward, "with_reward", "lambda state: 1", may_take_two=subject.has_choices
    )
    return _paying(subject, trait, reward=reward, reward_takes_action=takes_action)


def with_reward(model: Model, reward: Callable[..., Amount]) -> Adapted:
    """The model, collecting `reward(state)` or `reward(state, action)` on each step alone."""
    return _adapted(model, _with_reward, reward)


def _one(state: State) -> int:
    return 1


def expected_steps(model: Model) -> Adapted:
    """The model whose value is the expected number of steps."""
    _trait_in(subject_of(model), "expected_steps")
    return with_reward(model, _one)


_RANDOM_PLAY = ". For random play, write a model with no actions that draws one in transitions()"


class _Policy(NamedTuple):
    choose: Callable[[State, int], Any]  # from a state and a step
    is_timed: bool
    steps: int | None = None  # that it was made for


def _best_policy(best: PullResult) -> _Policy:
    steps = best._solved.steps
    if steps is None:
        return _Policy(lambda state, _: best.action(state), False)

    def choose(state: State, step: int) -> Any:
        if step >= steps:
            raise Error(f"the policy was solved for {steps} steps; solve it again for more")
        return best.action(state, step)

    return _Policy(choose, True, steps)


def _listed_policy(actions: Mapping[State, Any]) -> _Policy:
    def choose(state: State, step: int) -> Any:
        try:
            return actions[state]
        except KeyError:
            raise Error(f"the policy has no action for state {state!r}; add one") from None

    return _Policy(choose, False)


def _policy_of(policy: Any) -> _Policy:
    best = getattr(policy, "__self__", policy)  # a result, or its method `action`
    if isinstance(best, PullResult):
        return _best_policy(best)
    if isinstance(policy, Mapping):
        return _listed_policy(policy)
    if _takes_two(policy, "with_policy", "lambda state: action", may_take_two=True):
        return _Policy(policy, True)
    return _Policy(lambda state, _: policy(state), False)


def _with_policy(subject: Subject, policy: Any) -> Subject:
    trait = _trait_in(subject, "with_policy")
    actions, reward = trait.actions, trait.reward
    if actions is None:
        raise Error("with_policy needs a model with choices, which has actions(self, state)")
    choose, is_timed, steps = _policy_of(policy)
    is_timed = is_timed or trait.is_timed
    chosen = None  # in the row in hand. The core asks for its reward right after its transitions.

    def timed_transitions(state: State, step: int, next: Function) -> None:
        nonlocal chosen
        offered: list[Any] = []
        actions(state, offered.append)
        chosen = choose(state, step)
        if chosen not in offered:
            raise Error(
                f"state {trait.describe(state)}: the policy picks {chosen!r}, but actions() "
                f"offers only {offered!r}{_RANDOM_PLAY if isinstance(chosen, Mapping) else ''}"
            )
        trait.transitions(state, chosen, *([step] if trait.is_timed else []), next)

    def transitions(state: State, next: Function) -> None:
        timed_transitions(state, 0, next)

    def chosen_reward(state: State) -> Amount:
        return reward and reward(state, chosen)

    fixed = dataclasses.replace(
        trait,
        transitions=timed_transitions if is_timed else transitions,
        is_timed=is_timed,
        steps=trait.steps if steps is None else steps,
        reward=chosen_reward if trait.reward_takes_action else reward,
        reward_takes_action=False,
        actions=None,
        maximizes=None,
        bounds=None,
    )
    return dataclasses.replace(subject, process=fixed)


def with_policy(model: Model, policy: Function | Mapping[State, Any] | PullResult) -> Adapted:
    """The model with no choices left.

    The action is `policy(state)`, `policy(state, step)` or `policy[state]`. A result of `pull`
    stands for its best actions; under a step limit it needs `keep_steps`, and brings that limit.
    """
    return _adapted(model, _with_policy, policy)


def _given(subject: Subject, event: Function) -> Subject:
    _takes_two(event, "given", "lambda state: state == 6")
    return dataclasses.replace(subject, events=(*subject.events, event))


def given(model: Model, event: Callable[[State], Any]) -> Adapted:
    """The model, given that it stops in a state where `event(state)` holds."""
    without_choices(model)
    return _adapted(model, _given, event)


def _with_discount(subject: Subject, factor: Amount) -> Subject:
    if not 0 <= exact_number(factor, "the discount factor") <= 1:
        raise Error(
            f"the discount factor is {factor}; it must be from 0 to 1. For a rate of 3% a step, "
            "write Fraction(100, 103)"
        )
    return dataclasses.replace(subject, discounts=(*subject.discounts, factor))


def with_discount(model: Model, factor: Amount) -> Adapted:
    """The model in which what is collected or paid after t steps counts `factor ** t`."""
    return _adapted(model, _with_discount, factor)
