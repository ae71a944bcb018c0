import copy
import importlib
import pickle
from typing import Any

import numpy as np
import pytest

from rlcard_go import IllegalActionError

pettingzoo_test = pytest.importorskip("pettingzoo.test")

from rlcard_go.aec import AECEnv  # noqa: E402

TABLES = [
    {"game": "ruler"},
    {"game": "ruler", "players": 20, "rounds": 2},
    {"game": "ruler", "variants": ["president", "revolution"]},
    {"game": "ladder", "action_features": True},
    {"game": "ladder", "variants": ["speed", "multi", "old-maid"]},
]


@pytest.mark.filterwarnings("ignore::UserWarning")  # its advice against dictionaries, which its own card games use
@pytest.mark.parametrize("table", TABLES, ids=str)
def test_pettingzoos_own_tests(table: dict[str, Any]) -> None:
    pettingzoo_test.api_test(AECEnv(**table))
    pettingzoo_test.seed_test(lambda: AECEnv(**table))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("table", TABLES, ids=str)
def test_the_state_holds_every_observation(table: dict[str, Any]) -> None:
    checks = importlib.import_module("pettingzoo.test.state_test")
    env = AECEnv(**table, on_illegal="forfeit")
    checks.test_state_space(env)
    checks.test_state(env, 10)
    env.reset(seed=1)
    assert (env.state() == np.concatenate([env.observe(agent)["observation"] for agent in env.agents])).all()


def test_an_observation_unpacks_as_in_pettingzoos_own_games() -> None:
    plain, full = AECEnv(), AECEnv(action_features=True)
    plain.reset(seed=1)
    full.reset(seed=1)
    assert list(plain.last()[0]) == ["observation", "action_mask"]
    assert (full.last()[0]["action_features"] == plain.positions()["action_features"][0]).all()


def finish(env: AECEnv) -> list[Any]:
    trace = []
    for agent in env.agent_iter():
        observation, reward, done, _, _ = env.last()
        trace.append((agent, reward, env.state().tolist()))
        env.step(None if done else observation["action_mask"].argmax())
    return trace


def test_copies_go_on_alike() -> None:
    env = AECEnv("ladder", variants=["speed"])
    env.reset(seed=1)
    for _ in range(9):
        env.step(env.last()[0]["action_mask"].argmax())
    copies = [copy.copy(env), copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    assert [finish(env)] * 3 == [finish(each) for each in copies]


def test_pettingzoos_render_test() -> None:
    pettingzoo_test.render_test(lambda render_mode: AECEnv(render_mode=render_mode))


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
