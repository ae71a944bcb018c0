import copy
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from rlcard_go import GymEnv, IllegalActionError


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["rlcard_go/Ruler-v1", "rlcard_go/Ladder-v1"])
def test_check_env(name: str) -> None:
    with gymnasium.make(name, on_illegal="forfeit") as env:
        check_env(env.unwrapped)


def test_stable_baselines_learns_on_it() -> None:
    from stable_baselines3 import PPO

    with GymEnv(against="random", on_illegal="forfeit") as env:
        model = PPO("MlpPolicy", env, n_steps=128, n_epochs=2, seed=1)
        before = model.policy.parameters_to_vector()
        model.learn(256)
    after = model.policy.parameters_to_vector()
    assert np.isfinite(after).all() and (before != after).any()
    assert min(episode["r"] for episode in model.ep_info_buffer) == -env.table.rounds


def test_maskable_ppo_never_plays_an_illegal_action() -> None:
    contrib = pytest.importorskip("sb3_contrib")
    with GymEnv(skip_forced=True) as env:
        model = contrib.MaskablePPO("MlpPolicy", env, n_steps=128, n_epochs=2, seed=1).learn(256)
    assert len(model.ep_info_buffer) > 0


def play(env: GymEnv, seed: int | None) -> list[Any]:
    observation, info = env.reset(seed=seed)
    trace, done = [observation.tolist()], False
    while not done:
        assert (info["action_mask"] == env.action_masks()).all()
        observation, reward, done, _, info = env.step(env.action_masks().argmax())
        trace += [observation.tolist(), reward]
    return trace


def test_a_seed_decides_its_game_and_those_after() -> None:
    with GymEnv(against="random") as env:
        first, second = play(env, 1), play(env, None)
        assert [first, second] == [play(env, 1), play(env, None)]
        assert second != first != play(env, 2)


def test_the_seat_is_fixed_or_drawn() -> None:
    with GymEnv(seat=2) as fixed, GymEnv() as drawn:
        assert {fixed.reset(seed=seed)[1]["player"] for seed in range(40)} == {2}
        assert {drawn.reset(seed=seed)[1]["player"] for seed in range(40)} == {0, 1, 2, 3}


def test_a_refused_action_changes_nothing() -> None:
    with GymEnv(against="random") as env, GymEnv(against="random") as twin:
        env.reset(seed=1)
        twin.reset(seed=1)
        mask = env.action_masks()
        with pytest.raises(IllegalActionError, match="is illegal: the legal ones are"):
            env.step(mask.argmin())
        for action, error in [
            (-1, IllegalActionError),
            (2**32, IllegalActionError),
            ([0], ValueError),
            (0.0, TypeError),
        ]:
            with pytest.raises(error):
                env.step(action)
        assert (env.step(mask.argmax())[0] == twin.step(mask.argmax())[0]).all()


def test_a_forfeit_gives_the_worst_score_whatever_came_before() -> None:
    with GymEnv(against="random", on_illegal="forfeit", rounds=5) as env:
        env.reset(seed=1)
        total = 0.0
        while total == 0:
            total += env.step(np.flatnonzero(env.action_masks())[-1])[1]
        _, reward, done, _, _ = env.step(env.action_masks().argmin())
        assert done and total + reward == -5
        assert not env.action_masks().any() and not env.positions()["action_features"].any()
        with pytest.raises(ValueError, match="call reset"):
            env.step(0)


def test_a_model_brings_its_table(run: Path) -> None:
    with GymEnv(against=run, render_mode="ansi") as env:
        assert (env.table.players, env.table.rounds) == (3, 2)
        assert play(env, 1) and env.render()


def test_options_come_in_any_usual_form() -> None:
    with GymEnv("Ladder", players=np.int64(3), variants="Speed, multi") as env:
        assert env.table.options == {"players": 3, "hand": 7, "variants": ["multi", "speed"]}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"game": "uno"}, "unknown game"),
        ({"players": 1}, "from 2 to 20"),
        ({"player": 3}, "no option"),
        ({"against": "gredy"}, "did you mean"),
        ({"against": None}, "must name an agent"),
        ({"seat": 4}, "from 0 to 3"),
        ({"on_illegal": "ignore"}, "on_illegal"),
        ({"render_mode": "rgb_array"}, "render_mode"),
    ],
)
def test_bad_arguments(arguments: dict[str, Any], message: str) -> None:
    with pytest.raises(ValueError, match=message):
        GymEnv(**arguments)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"game": 64}, TypeError, "game must be a name"),
        ({"against": ["greedy", "random"]}, TypeError, "against must be one agent"),
        ({"against": len}, TypeError, "run_bot"),
        ({"players": "3"}, ValueError, 'whole number or a list of names, not "3"'),
    ],
)
def test_an_argument_of_the_wrong_type_is_named(
    arguments: dict[str, Any], error: type[Exception], message: str
) -> None:
    with pytest.raises(error, match=message):
        GymEnv(**arguments)


def test_a_reset_refuses_another_table_and_a_copy_is_refused() -> None:
    with GymEnv() as env:
        with pytest.raises(ValueError, match="give players when making"):
            env.reset(options={"players": 3})
        with pytest.raises(TypeError, match="cannot be pickled or copied"):
            copy.deepcopy(env)
