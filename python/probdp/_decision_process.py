"""A decision process that is given as matrices or as a table."""

import dataclasses
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Unpack

import numpy as np

from ._arrays import is_series
from ._chain import Chain, Expect, Tabled
from ._errors import Error, note
from ._inputs import process_network
from ._lattice import State
from ._network import Names, Question, network_following, question_on
from ._numbers import Amount
from ._reading import Reading
from ._results import PullResult
from ._settings import Options, settings_of
from ._solved import solve
from ._subject import Model, subject_of
from ._trait import maximizes


def _chooser(policy: Any) -> Callable[[State, list[Any]], Any]:
    """A function of a state and the actions that it offers."""
    if isinstance(policy, PullResult):
        best = policy.policy()
        return lambda state, offered: best.get(state, offered[0])
    if callable(policy):
        return lambda state, _: policy(state)
    listed = dict(policy if isinstance(policy, Mapping) or is_series(policy) else enumerate(policy))
    return lambda state, _: listed.get(state)


class DecisionProcess(Tabled):
    """A Markov decision process, from arrays in the shapes that pymdptoolbox takes.

    transitions: a matrix for each action, as `Chain` takes one: an array of the shape (A, S, S), a
        list, or a dict by action. Or one DataFrame with the columns from, action, to, probability
        and reward. A row of zeros means that the state does not offer that action.
    rewards: of the shape (S,), (S, A) or (A, S, S); or a DataFrame with a column for each action.
        A reward of -inf bars that action too.
    states, actions: their names, in place of 0, 1 and so on.
    normalize: divide each row by its sum, as counts need.
    """

    def __init__(
        self,
        transitions: Any,
        rewards: Any = None,
        *,
        states: Iterable[State] | None = None,
        actions: Iterable[Any] | None = None,
        normalize: bool = False,
    ) -> None:
        self._take(process_network(transitions, rewards, states, actions, Reading(normalize)))

    def _question(self) -> Question:
        raise Error("ask a DecisionProcess by its solve(), or make a model of it with its model()")

    def model(
        self,
        target: Names = None,
        *,
        expect: Expect | None = None,
        objective: Any = None,
        avoid: Names = None,
        discount: Amount = None,
        start: Any = None,
    ) -> Model:
        """The process as a model, for `pull`, `verify` or `shortest_path`. See `solve`."""
        network = self._network
        expect = expect or ("total" if target is None else "chance")
        question = question_on(network, target, avoid, start, expect, False)
        if not question.has_value:
            raise Error('expect="chance" needs a target')
        if objective is None and not network.core.names_players:
            if network.file is not None:
                note('the value is maximized; give objective="maximize" or "minimize" to choose')
            objective = "maximize"
        wish = None if objective is None else maximizes(objective)
        question = dataclasses.replace(question, chooses=True, maximizes=wish)
        return self._adapted(question, None, discount)

    def solve(
        self,
        discount: Amount = None,
        *,
        target: Names = None,
        expect: Expect | None = None,
        objective: Any = None,
        avoid: Names = None,
        start: Any = None,
        **options: Unpack[Options],
    ) -> PullResult:
        """The best value and action of every state: see `table()`, `at` and `action` of the result.

        The value is the total of the rewards, or with a target the chance of reaching it.
        `objective` is "maximize", the default, or "minimize". `steps=` sets a finite horizon. The
        rest are as for `Chain.model` and `pull`.
        """
        model = self.model(
            target, expect=expect, objective=objective, avoid=avoid, discount=discount, start=start
        )
        settings = settings_of({"every_state": True, **options})
        return PullResult(solve(subject_of(model), settings, "pull"))

    def following(self, policy: PullResult | Mapping[State, Any] | Callable[[State], Any]) -> Chain:
        """The chain under a policy: a result of `solve`, a dict or a function of the state.

        Where a result takes no action, as at a target, the chain takes the first.
        """
        network = self._network
        if isinstance(policy, PullResult) and policy._solved.steps is not None:
            raise Error(
                "under a step limit the best action changes with the step, so it is no chain"
            )
        choose = _chooser(policy)
        places = np.zeros(len(network.states.by_node), dtype=np.uint32)
        for node, state in enumerate(network.states.by_node):
            offered = list(network.offers(node))
            if len(offered) < 2:
                continue
            if (action := choose(state, offered)) not in offered:
                raise Error(
                    f"the policy has {action!r} for state {state!r}, which offers {offered}"
                )
            places[node] = offered.index(action)
        return Chain.__new__(Chain)._take(network_following(network, places), warns=False)
