"""The public names. Programs rely on them: add to this list, and never take from it."""

import probdp

RELEASED = """
    Box Cancelled Chain DecisionProcess Disagreement Distribution Error Finding LimitError
    ModelCheck Next Note Objective Outcomes Progress PullResult PushResult Result Rolls Simulation
    StateTable Verification binomial check_model count_paths dice distances distribution_of
    equally_likely expected_steps expected_visits find_path given hypergeometric keep_highest
    keep_lowest load outcomes paths pull push rolls save_model shortest_path simulate stationary
    stopping_time total_reward variance verify with_discount with_payoff with_policy with_reward
"""


def test_the_public_names():
    assert sorted(probdp.__all__) == sorted(RELEASED.split())
