import runpy
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import pytest

from helpers import bot, first_legal, rlcard
from rlcard_go import IllegalActionError, evaluate

BOT = """
import rlcard_go

def policy(positions):
    print(end=" ")  # must not reach the answer
    weights = positions["observation"][:, None, : positions["action_features"].shape[2]]
    return ((1 + (positions["action_features"] * weights).sum(2) ** 2) * positions["action_mask"]).argmax(1)

if __name__ == "__main__":
    rlcard_go.run_bot(policy)
"""


@pytest.mark.parametrize(("game", "flags"), [("ruler", {}), ("ladder", {"variants": "multi"})])
def test_a_policy_scores_the_same_as_a_function_and_as_a_bot(tmp_path: Path, game: str, flags: dict[str, str]) -> None:
    agent = bot(tmp_path, BOT)
    table = ["--game", game, *(f"--variant={name}" for name in flags.values())]
    play = ["--against", "random", "--games", 23, "--seed", 9, "--workers", 1, "--move-timeout", "2m"]
    want = rlcard("eval", "--agent", agent, *table, *play)
    policy = runpy.run_path(str(tmp_path / "a bot.py"))["policy"]
    got = asdict(evaluate(policy, "random", game=game, games=23, seed=9, **flags))
    assert got == {name: want[name] for name in got}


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


def test_the_example_beats_greedy() -> None:
    example = runpy.run_path(str(Path(__file__).parents[1] / "examples/train_torch.py"))
    assert example["main"]().score.low > 0.2
