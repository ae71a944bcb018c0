import json
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from helpers import rlcard
from rlcard_go import GymEnv, IllegalActionError


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("game", "variants"), [("Ruler", []), ("Ruler", ["president"]), ("Ladder", [])])
def test_check_env(game: str, variants: list[str]) -> None:
    with gymnasium.make(f"rlcard_go/{game}-v1", variants=variants, on_illegal="forfeit") as env:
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


@pytest.mark.filterwarnings("error")
def test_stable_baselines_makes_it_by_name() -> None:
    from stable_baselines3 import PPO
    from stable_baselines3.common.env_util import make_vec_env

    for envs in (make_vec_env("rlcard_go/Ruler-v1", 2), PPO("MlpPolicy", "rlcard_go/Ladder-v1").get_env()):
        envs.reset()
        assert envs.render().shape[2] == 3
        assert len(envs.env_method("action_masks")) == envs.num_envs  # as MaskablePPO asks
        envs.close()


def test_maskable_ppo_never_plays_an_illegal_action() -> None:
    contrib = pytest.importorskip("sb3_contrib")
    from stable_baselines3.common.env_util import make_vec_env

    for env in (GymEnv(skip_forced=True), "rlcard_go/Ruler-v1", make_vec_env("rlcard_go/Ruler-v1", 2)):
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
        ({"render_mode": "svg"}, "render_mode"),
        ({"encoder": "v22"}, "unknown encoder"),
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
        ({"encoder": 2}, TypeError, "encoder must be a name"),
        ({"players": "3"}, ValueError, 'whole number or a list of names, not "3"'),
    ],
)
def test_an_argument_of_the_wrong_type_is_named(
    arguments: dict[str, Any], error: type[Exception], message: str
) -> None:
    with pytest.raises(error, match=message):
        GymEnv(**arguments)


def test_a_reset_refuses_another_table() -> None:
    with GymEnv() as env, pytest.raises(ValueError, match="give players when making"):
        env.reset(options={"players": 3})


def test_a_reset_takes_a_seat_and_warns_of_what_it_does_not_know() -> None:
    with GymEnv(seat=0) as env:
        assert {env.reset(seed=seed, options={"seat": 2})[1]["player"] for seed in range(10)} == {2}
        assert env.reset()[1]["player"] == 0
        with pytest.warns(UserWarning, match="ignores the option 'saet'") as caught:
            env.reset(options={"saet": 2})
        assert caught[0].filename == __file__
        with pytest.raises(ValueError, match="from 0 to 3"):
            env.reset(options={"seat": 4})


@pytest.mark.parametrize("game", ["ruler", "ladder"])
def test_a_chosen_deal_plays_a_record_again(game: str, tmp_path: Path) -> None:
    rlcard("simulate", "--game", game, "--agents", "greedy", "--games", 1, "--record", tmp_path / "game")
    record = json.loads((tmp_path / "game").read_text())
    with GymEnv(game) as env:
        env.reset(options={"seat": 1, "deal": record["deals"]})
        own = [env.table.action_names.index(move["action"]) for move in record["moves"] if move["player"] == 1]
        steps = [env.step(action) for action in own]
    assert steps[-1][2] and sum(step[1] for step in steps) == pytest.approx(record["returns"][1])


def test_a_deal_may_be_typed_and_must_be_the_whole_deck() -> None:
    with GymEnv(players=2, ranks=2, seat=0, render_mode="ansi") as env:
        for deal in ("2s 3s 2h 3h 2d 3d 2c 3c", ["2S", "3S", "2H", "3H", "2D", "3D", "2C", "3C"]):
            env.reset(options={"deal": deal})
            assert "2 2 2 2" in (text := env.render())
        for deal, error, message in [
            ("2S 3S", ValueError, "lacks"),
            ("2S 2S", ValueError, "2S too many"),
            ("2S 1S", ValueError, "not a card"),
            (["2s 3s 2h 3h 2d 3d 2c 3c"] * 4, ValueError, "it has 4"),
            ([2, 3], TypeError, "list of cards"),
        ]:
            with pytest.raises(error, match=message):
                env.reset(options={"deal": deal})
        assert env.render() == text


def test_pictures_show_the_view_and_keep_their_size() -> None:
    with GymEnv(render_mode="rgb_array") as env:
        env.reset(seed=1)
        first = env.render()
        play(env, 1)
        last = env.render()
    assert first.dtype == np.uint8 and first.shape == last.shape == (208, 496, 3) and (first != last).any()
