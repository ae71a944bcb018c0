from typing import Any

import gymnasium
import numpy as np
import pytest
from gymnasium.wrappers import vector as wrappers

from helpers import rlcard
from rlcard_go import GymEnv, IllegalActionError, VectorEnv


@pytest.mark.parametrize("game", ["ruler", "ladder"])
def test_self_play_pays_every_seat(game: str) -> None:
    with VectorEnv(game, 64, players=5) as env:
        observations, _ = env.reset(seed=1)
        games = 0
        while games < 64:
            observations, rewards, done, truncated, info = env.step(env.random_actions())
            assert rewards.shape == (64, 5) and not truncated.any()
            assert np.abs(rewards.sum(1)).max() < 1e-6 and (rewards[done].max(1) == 1).all()
            assert all(info["final_obs"][i] in env.single_observation_space for i in np.flatnonzero(done))
            games += done.sum()
        positions = env.positions()
        assert observations in env.observation_space and (positions["observation"] == observations).all()
        assert (positions["action_mask"] == info["action_mask"]).all()
        assert not positions["action_features"][~info["action_mask"]].any()


def test_random_actions_score_as_the_random_agent_does() -> None:
    want = rlcard("eval", "--agent", "random", "--against", "greedy", "--rounds", 1, "--games", "20k")["score"]["mean"]
    env = gymnasium.wrappers.vector.RecordEpisodeStatistics(gymnasium.make_vec("rlcard_go/Ruler-v1", 4000, rounds=1))
    env.reset(seed=1)
    scores = np.full(4000, np.nan)
    while np.isnan(scores).any():
        _, _, done, _, info = env.step(env.unwrapped.random_actions())
        if (first := done & np.isnan(scores)).any():
            scores[first] = info["episode"]["r"][first]
    env.close()
    assert abs(scores.mean() - want) < 4 * scores.std() / np.sqrt(len(scores))


@pytest.mark.filterwarnings("error::UserWarning", "ignore:overflow")  # DtypeObservation overflows on any float32 space
def test_gymnasiums_wrappers_take_what_make_vec_makes() -> None:
    env = gymnasium.make_vec("rlcard_go/Ruler-v1", 4)
    env = wrappers.NormalizeObservation(wrappers.DtypeObservation(wrappers.FlattenObservation(env), np.float64))
    env = wrappers.DictInfoToList(wrappers.RecordEpisodeStatistics(wrappers.NormalizeReward(env)))
    observations, infos = env.reset(seed=1)
    while not any("episode" in info for info in infos):
        observations, _, _, _, infos = env.step(env.action_space.sample(np.stack([i["action_mask"] for i in infos])))
    env.close()
    assert observations.dtype == np.float64 and observations.min() < 0


def test_episode_statistics_count_games_that_end_before_the_first_move() -> None:
    env = VectorEnv("ladder", 64, against="greedy", skip_forced=True, autoreset_mode="NextStep")
    counted = wrappers.RecordEpisodeStatistics(env, buffer_length=10_000)
    counted.reset(seed=1)
    paid = sum(counted.step(env.random_actions())[1].sum(dtype=float) for _ in range(30))
    counted.close()
    assert min(counted.length_queue) == 1 and sum(counted.return_queue) == pytest.approx(paid)
    assert set(np.round(counted.return_queue, 3)) == {1, -0.333}


@pytest.mark.parametrize("mode", ["SameStep", "NextStep"])
def test_a_first_game_goes_as_in_gymnasiums_own_vector(mode: str) -> None:
    table: dict[str, Any] = {"against": "random", "rounds": 1}
    theirs = gymnasium.vector.SyncVectorEnv([lambda: GymEnv(**table)] * 3, autoreset_mode=mode)
    with VectorEnv(num_envs=3, autoreset_mode=mode, **table) as ours:
        assert (ours.reset(seed=[5, 9, 2])[0] == theirs.reset(seed=[5, 9, 2])[0]).all()
        done = np.zeros(3, bool)
        while not done.any():
            actions = ours.random_actions()
            (observations, rewards, done, _, info), want = ours.step(actions), theirs.step(actions)
            assert (rewards == want[1]).all() and (done == want[2]).all()
            assert (observations == want[0])[~done | (mode == "NextStep")].all()
        assert info.keys() == want[4].keys()
        if mode == "SameStep":
            assert (np.stack(info["final_obs"][done]) == np.stack(want[4]["final_obs"][done])).all()
            assert {k: v.tolist() for k, v in info["final_info"].items()} == {
                k: v.tolist() for k, v in want[4]["final_info"].items()
            }
        else:
            observations, rewards, again, _, _ = ours.step(np.where(done, 7, ours.random_actions()))
            assert not rewards[done].any() and not again[done].any() and (observations != want[0])[done].any()
    theirs.close()


@pytest.mark.parametrize("mode", ["SameStep", "NextStep", "Disabled"])
def test_games_are_truncated_as_in_gymnasiums_own_vector(mode: str) -> None:
    table: dict[str, Any] = {"id": "rlcard_go/Ruler-v1", "num_envs": 4, "rounds": 1, "max_episode_steps": 3}
    theirs = gymnasium.make_vec(**table, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode})
    with gymnasium.make_vec(**table, autoreset_mode=mode) as ours:
        assert (ours.reset(seed=5)[0] == theirs.reset(seed=5)[0]).all()
        for step in (1, 2, 3):
            actions = ours.random_actions()
            (observations, _, terminated, truncated, info), want = ours.step(actions), theirs.step(actions)
            assert not terminated.any() and truncated.tolist() == want[3].tolist() == [step == 3] * 4
        if mode == "SameStep":
            assert (np.stack(info["final_obs"]) == np.stack(want[4]["final_obs"])).all()
            assert (info["final_info"]["action_mask"] == want[4]["final_info"]["action_mask"]).all()
        else:
            assert (observations == want[0]).all() and (info["action_mask"] == want[4]["action_mask"]).all()
        if mode != "Disabled":
            later = [ours.step(ours.random_actions())[3].all() for _ in range(4)]
            assert later.index(True) == (2 if mode == "SameStep" else 3)
    theirs.close()


def test_a_reset_mask_deals_what_autoreset_would() -> None:
    table: dict[str, Any] = {"num_envs": 5, "against": "random", "rounds": 1}
    with VectorEnv(**table) as automatic, VectorEnv(**table, autoreset_mode="Disabled") as manual:
        with pytest.raises(ValueError, match="before any reset_mask"):
            manual.reset(options={"reset_mask": np.arange(5) == 0})
        automatic.reset(seed=1)
        manual.reset(seed=1)
        resets = 0
        while resets < 8:
            actions = automatic.action_masks().argmax(1)
            want, (observations, rewards, done, _, _) = automatic.step(actions), manual.step(actions)
            if done.any():
                with pytest.raises(ValueError, match=f"at table {done.argmax()}: call reset"):
                    manual.step(actions)
                observations, resets = manual.reset(options={"reset_mask": done})[0], resets + 1
            assert (observations == want[0]).all() and (rewards == want[1]).all() and (done == want[2]).all()
        mask = np.arange(5) == 2
        reseeded = manual.reset(seed=7, options={"reset_mask": mask})[0]
        assert (reseeded == np.where(mask[:, None], automatic.reset(seed=7)[0], observations)).all()
        with pytest.raises(ValueError, match="reset_mask must be 5 of bool"):
            manual.reset(options={"reset_mask": [2]})


def test_one_seed_counts_up_over_the_tables() -> None:
    with VectorEnv(num_envs=3, against="random") as env:
        one, listed = ([env.reset(seed=seed)[0], env.reset()[0]] for seed in (5, [5, 6, 7]))
    assert np.array_equal(one, listed) and not np.array_equal(*one)


def test_each_table_takes_a_seed_and_a_seat() -> None:
    with VectorEnv(num_envs=3, against="greedy") as env:
        observations, _ = env.reset(seed=np.array([4, 7, 4]))
        assert (observations[0] == observations[2]).all() and (observations[0] != observations[1]).any()
        assert env.reset(seed=[None, 1, None], options={"seat": [3, 0, 1]})[1]["player"].tolist() == [3, 0, 1]
        for wrong in ({"seed": [1, 2]}, {"options": {"seat": []}}):
            with pytest.raises(ValueError, match="for 3 tables"):
                env.reset(**wrong)


def test_the_action_spaces_sample_from_the_mask() -> None:
    with VectorEnv(num_envs=2) as env:
        mask = env.reset(seed=1)[1]["action_mask"]
    env.action_space.seed(1)
    drawn = np.stack([env.action_space.sample(mask) for _ in range(300)])
    assert [set(column) for column in drawn.T] == [set(np.flatnonzero(row)) for row in mask]
    assert mask[0, env.single_action_space.sample(mask[0])]
    assert mask[[0, 1], env.action_space.sample(tuple(mask.astype(np.int8)))].all()


@pytest.mark.parametrize(
    "table",
    [
        {"game": "ruler"},
        {"game": "ruler", "players": 2, "decks": 4},
        {"game": "ruler", "players": 20, "encoder": "v2"},
        {"game": "ruler", "variants": "president,revolution"},
        {"game": "ladder"},
        {"game": "ladder", "players": 2, "variants": "multi,scored,crazy"},
    ],
    ids=str,
)
def test_observations_lie_within_true_bounds(table: dict[str, Any]) -> None:
    with VectorEnv(num_envs=32, **table) as env:
        env.reset(seed=1)
        assert all(env.step(env.random_actions())[0] in env.observation_space for _ in range(400))
        assert env.single_observation_space.low.min() >= -1 and np.median(env.single_observation_space.high) <= 2
        assert env.single_observation_space.high.max() < 100


def test_one_refused_action_stops_every_table() -> None:
    with VectorEnv(num_envs=8) as env:
        with pytest.raises(ValueError, match="call reset"):
            env.step(np.zeros(8, int))
        observations, info = env.reset(seed=1)
        actions = env.random_actions()
        actions[7] = info["action_mask"][7].argmin()
        with pytest.raises(IllegalActionError, match=r"table 7: .*on_illegal"):
            env.step(actions)
        for wrong in (actions[:7], actions[:, None], actions[0]):
            with pytest.raises(ValueError, match=r"shape \(8,\)"):
                env.step(wrong)
        assert (env.positions()["observation"] == observations).all()


def test_a_forfeit_ends_its_own_table_alone() -> None:
    with VectorEnv(num_envs=2, on_illegal="forfeit") as env:
        env.reset(seed=1)
        _, rewards, done, _, _ = env.step([0, env.random_actions()[1]])  # the leader may not pass
        assert done.tolist() == [True, False] and rewards.tolist() == [[-3, 0, 0, 0], [0, 0, 0, 0]]


@pytest.mark.parametrize("copy", [True, False])
def test_arrays_are_copies_unless_asked(copy: bool) -> None:
    with VectorEnv(num_envs=4, copy=copy) as env:
        observations, _ = env.reset(seed=1)
        before = observations.copy()
        env.step(env.random_actions())
    assert (observations == before).all() == copy == observations.flags.writeable


@pytest.mark.parametrize("count", [0, 65537, 10**12])
def test_the_number_of_tables_has_limits(count: int) -> None:
    with pytest.raises(ValueError, match=str(count)):
        VectorEnv(num_envs=count)
