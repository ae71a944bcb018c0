import json
import runpy
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

from helpers import bot, first_legal, rlcard
from rlcard_go import EngineError, GymEnv, IllegalActionError, Policy, Positions, VectorEnv, evaluate

BOT = """
import os, rlcard_go

def policy(positions):
    print(end=" ")  # neither must reach the answer
    os.write(1, b" .")
    weights = positions["observation"][:, None, : positions["action_features"].shape[2]]
    return ((1 + (positions["action_features"] * weights).sum(2) ** 2) * positions["action_mask"]).argmax(1)

if __name__ == "__main__":
    rlcard_go.run_bot(policy)
"""


@pytest.mark.parametrize(
    ("game", "flags"), [("ruler", {}), ("ruler", {"variants": "president"}), ("ladder", {"variants": "multi"})]
)
def test_a_policy_scores_the_same_as_a_function_and_as_a_bot(tmp_path: Path, game: str, flags: dict[str, str]) -> None:
    agent = bot(tmp_path, BOT)
    table = ["--game", game, *(f"--variant={name}" for name in flags.values())]
    play = ["--against", "random", "--games", 7, "--seed", 9, "--workers", 1, "--move-timeout", "2m"]
    want = rlcard("eval", "--agent", agent, *table, *play)
    policy = runpy.run_path(str(tmp_path / "a bot.py"))["policy"]
    got = asdict(evaluate(policy, "random", game=game, games=7, seed=9, **flags))
    assert got == {name: want[name] for name in got}


def test_only_answers_reach_a_bots_standard_output(tmp_path: Path) -> None:
    source = """
import ctypes, subprocess, rlcard_go
def policy(positions):
    ctypes.CDLL(None).puts(b"from C")
    ctypes.CDLL(None).fflush(None)
    subprocess.run(["echo", "from a child"])
    return positions["action_mask"].argmax(1)
rlcard_go.run_bot(policy, encoder="v2")
"""
    bot(tmp_path, source)
    rlcard("simulate", "--games", 1, "--record", tmp_path / "game")
    request = json.dumps(rlcard("replay", tmp_path / "game", "--request", "1:1"))
    done = subprocess.run([sys.executable, tmp_path / "a bot.py"], input=request, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == (json.loads(request)["legal"][0] + "\n", "from C\nfrom a child\n")


def test_a_bot_refuses_what_is_no_request(tmp_path: Path) -> None:
    bot(tmp_path, BOT)
    result = subprocess.run([sys.executable, tmp_path / "a bot.py"], input=b"\r\nhello\r\n", capture_output=True)
    assert (result.returncode, result.stdout) == (1, b"") and b"not a request" in result.stderr


def test_a_faulty_policy_stops_the_evaluation() -> None:
    with pytest.raises(IllegalActionError, match="is illegal"):
        evaluate(lambda positions: positions["action_mask"].argmin(1))
    with pytest.raises(ValueError, match="expected actions of shape"):
        evaluate(lambda _: 0)
    with pytest.raises(ZeroDivisionError):
        evaluate(lambda _: 1 // 0)
    with pytest.raises(ValueError, match="games must be at least 1"):
        evaluate(first_legal, games=0)
    with pytest.raises(TypeError, match="seed must be a whole number"):
        evaluate(first_legal, seed=None)


def last_legal(positions: Positions) -> np.ndarray:
    return positions["action_mask"].shape[1] - 1 - positions["action_mask"][:, ::-1].argmax(1)


def test_a_policy_is_an_opponent_in_an_evaluation(tmp_path: Path) -> None:
    first = bot(tmp_path, "import json, sys\nfor line in sys.stdin: print(json.loads(line)['legal'][0], flush=True)")
    assert evaluate(last_legal, first_legal, games=16, workers=2) == evaluate(last_legal, first, games=16)


def trace(env: VectorEnv) -> np.ndarray:
    with env:
        env.reset(seed=1)
        return np.stack([env.step(env.random_actions())[0] for _ in range(60)])


def test_a_league_shares_the_tables_and_is_asked_in_batches() -> None:
    sizes = []

    def counting(positions: Positions) -> np.ndarray:
        sizes.append(len(positions["observation"]))
        assert (positions["action_mask"].sum(1) > 1).all()
        return first_legal(positions)

    league, first, last = (
        trace(VectorEnv(num_envs=300, against=against, rounds=1))
        for against in ([first_legal, last_legal], counting, last_legal)
    )
    assert (league[:, ::2] == first[:, ::2]).all() and (league[:, 1::2] == last[:, 1::2]).all()
    assert (first != last).any() and max(sizes) > 200


@pytest.mark.parametrize(
    ("faulty", "error"), [(lambda _: 1 // 0, ZeroDivisionError), (lambda p: p["action_mask"].argmin(1), EngineError)]
)
def test_a_reset_carries_on_after_an_opposing_policy_fails(faulty: Policy, error: type[Exception]) -> None:
    current = [first_legal]
    with GymEnv(against=lambda positions: current[0](positions), seat=0) as env:
        want, _ = env.reset(seed=1)
        current[0] = faulty
        with pytest.raises(error):
            env.step(env.action_masks().argmax())
        with pytest.raises(ValueError, match="call reset"):
            env.step(0)
        assert (env.reset(seed=1)[0] == want).all()


def test_the_example_beats_greedy() -> None:
    example = runpy.run_path(str(Path(__file__).parents[1] / "examples/train_torch.py"))
    assert example["main"]().score.low > 0.2
