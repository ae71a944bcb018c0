"""A copy is an independent environment at the same position."""

import copy
import multiprocessing
import pickle
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from typing import Any

import gymnasium
import numpy as np
import pytest

from helpers import first_legal
from rlcard_go import EngineError, GymEnv, VectorEnv


def pickled(env: Any) -> Any:
    return pickle.loads(pickle.dumps(env))


def finish(env: Any) -> list[Any]:
    """Play to the end, and then deal the next game."""
    trace, done = [], False
    while not done:
        observation, reward, done, _, info = env.step(np.flatnonzero(env.unwrapped.action_masks())[-1])
        trace.append((observation.tolist(), reward, info["player"]))
    return [*trace, env.reset()[0].tolist()]


def under_way(env: Any, **options: Any) -> Any:
    env.reset(seed=1, options=options)
    for _ in range(12):
        env.step(env.unwrapped.action_masks().argmax())
    return env


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy, pickled])
@pytest.mark.parametrize("against", ["random", first_legal])
def test_a_copy_has_the_same_future(clone: Callable[[Any], Any], against: Any) -> None:
    want = finish(under_way(GymEnv(against=against)))
    env = under_way(GymEnv(against=against))
    twin, spare = clone(env), clone(env)
    assert finish(twin) == want == finish(env)
    env.close()
    twin.close()
    assert finish(spare) == want
    with pytest.raises(EngineError, match="has stopped"):
        clone(env)


@pytest.mark.parametrize("clone", [copy.deepcopy, pickled])
def test_wrappers_chosen_deals_and_every_stage_of_a_game_are_copied(clone: Callable[[Any], Any]) -> None:
    env = gymnasium.make("rlcard_go/Ruler-v1", players=3, ranks=6, rounds=5, on_illegal="forfeit")
    assert (clone(env).reset(seed=3)[0] == env.reset(seed=3)[0]).all()
    under_way(env, seat=2, deal=[rank + suit for rank in "234567" for suit in "SHDC"])
    assert finish(clone(env)) == finish(env)
    env.step(env.unwrapped.action_masks().argmin())
    with pytest.raises(ValueError, match="call reset"):
        clone(env).step(0)


@pytest.mark.parametrize("clone", [copy.copy, pickled])
@pytest.mark.parametrize("table", [{"against": "random", "autoreset_mode": "NextStep"}, {"skip_forced": True}], ids=str)
def test_a_vector_is_copied(clone: Callable[[Any], Any], table: dict[str, Any]) -> None:
    def steps(env: VectorEnv) -> list[Any]:
        return [[part.tolist() for part in env.step(env.random_actions())[:3]] for _ in range(25)]

    with VectorEnv(num_envs=40, rounds=1, copy=False, **table) as env:
        env.reset(seed=1)
        steps(env)
        with clone(env) as twin:
            assert steps(twin) == steps(env)


def test_a_tree_of_copies_needs_one_process_and_may_use_threads() -> None:
    root = under_way(GymEnv(against="random"))
    copies = [copy.deepcopy(root) for _ in range(300)]
    assert {each._tables._engine for each in copies} == {root._tables._engine}
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(finish, copies[:8])) == [finish(root)] * 8


def test_another_process_takes_up_the_game() -> None:
    env = under_way(GymEnv(against="random"))
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(finish, env).result() == finish(env)
