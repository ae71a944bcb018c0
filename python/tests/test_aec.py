from typing import Any

import pytest

from rlcard_go import IllegalActionError

pettingzoo_test = pytest.importorskip("pettingzoo.test")

from rlcard_go.aec import AECEnv  # noqa: E402

TABLES = [
    {"game": "ruler"},
    {"game": "ruler", "players": 20, "rounds": 2},
    {"game": "ladder"},
    {"game": "ladder", "variants": ["speed", "multi", "old-maid"]},
]


@pytest.mark.filterwarnings("ignore::UserWarning")  # its advice against dictionaries, which its own card games use
@pytest.mark.parametrize("table", TABLES, ids=str)
def test_pettingzoos_own_tests(table: dict[str, Any]) -> None:
    pettingzoo_test.api_test(AECEnv(**table))
    pettingzoo_test.seed_test(lambda: AECEnv(**table))


def test_every_player_collects_their_points() -> None:
    env = AECEnv("ruler", rounds=1, render_mode="ansi")
    env.reset(seed=1)
    assert env.render().count("[13 left]") == 3  # the others' cards are hidden
    with pytest.raises(IllegalActionError):
        env.step(0)
    returns = dict.fromkeys(env.agents, 0.0)
    for agent in env.agent_iter():
        observation, reward, done, _, _ = env.last()
        returns[agent] += reward
        assert not any(env.observe(other)["action_mask"].any() for other in env.agents if other != agent)
        env.step(None if done else observation["action_mask"].argmax())
    assert sorted(returns.values()) == [-1, -0.5, 0.5, 1]
