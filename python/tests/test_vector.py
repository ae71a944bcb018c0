import gymnasium
import numpy as np
import pytest

from helpers import rlcard
from rlcard_go import IllegalActionError, VectorEnv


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


def test_one_refused_action_stops_every_table() -> None:
    with VectorEnv(num_envs=8) as env:
        with pytest.raises(ValueError, match="call reset"):
            env.step(np.zeros(8, int))
        observations, info = env.reset(seed=1)
        actions = env.random_actions()
        actions[7] = info["action_mask"][7].argmin()
        with pytest.raises(IllegalActionError, match="table 7"):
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
