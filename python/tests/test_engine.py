"""Neither process outlives the other, or waits for it in vain."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from helpers import bot
from rlcard_go import EngineError, GymEnv

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def engine_pid(env: GymEnv) -> int:
    return env._tables._engine._process.pid


def await_exit(pid: int) -> None:
    for _ in range(1200):
        try:
            if ") Z " in Path(f"/proc/{pid}/stat").read_text():
                return
        except (FileNotFoundError, ProcessLookupError):
            return
        time.sleep(0.05)
    pytest.fail(f"process {pid} is still running")


def test_python_raises_if_the_engine_dies() -> None:
    env = GymEnv()
    env.reset()
    os.kill(engine_pid(env), signal.SIGKILL)
    with pytest.raises(EngineError, match="died"):
        env.step(env.action_masks().argmax())
    with pytest.raises(EngineError, match="has stopped"):
        env.reset()


def test_the_engine_exits_when_it_is_closed_or_dropped() -> None:
    closed, dropped = GymEnv(), GymEnv()
    pids = [engine_pid(closed), engine_pid(dropped)]
    files = [line.split()[5] for line in Path(f"/proc/{pids[0]}/maps").read_text().splitlines() if "-engine-" in line]
    assert files and not any(map(os.path.exists, files))
    closed.close()
    del dropped
    assert not any(os.path.exists(f"/proc/{pid}") for pid in pids)


@pytest.mark.parametrize("busy", [False, True])
def test_the_engine_exits_if_python_is_killed(tmp_path: Path, busy: bool) -> None:
    slow = bot(tmp_path, "import os, sys, time; input(); print(os.getpid(), file=sys.stderr); time.sleep(600)")
    script = f"""
import sys, rlcard_go
env = rlcard_go.GymEnv(against={slow!r}, seat=1)
print(env._tables._engine._process.pid, file=sys.stderr)
env.reset() if {busy} else input()
"""
    with subprocess.Popen([sys.executable, "-uc", script], stdin=subprocess.PIPE, stderr=subprocess.PIPE) as python:
        pids = [int(python.stderr.readline()) for _ in range(1 + busy)]
        python.kill()
    for pid in pids:
        await_exit(pid)


def test_an_interrupted_call_does_not_spoil_the_next() -> None:
    def interrupt() -> None:
        raise KeyboardInterrupt

    with GymEnv(render_mode="ansi") as env:
        env.reset(seed=1)
        want, engine = env.render(), env._tables._engine
        with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(engine, "_read", interrupt)
            env.positions()
        assert env.render() == want and env.positions()["action_mask"].any()


def test_a_failing_opponent_raises(tmp_path: Path) -> None:
    with GymEnv(against=bot(tmp_path, "input(); print('nonsense')"), seat=1) as env:
        with pytest.raises(EngineError, match="nonsense"):
            env.reset()
        with pytest.raises(ValueError, match="call reset"):
            env.step(0)


def test_a_wrong_binary_is_refused(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    binary = tmp_path / "rlcard"
    monkeypatch.setenv("RLCARD_BINARY", str(binary))
    with pytest.raises(EngineError, match="cannot start"):
        GymEnv()
    for output, message in [('{"protocol":2}', "speaks protocol 2"), ("hello", "not an rlcard engine")]:
        binary.write_text(f"#!/bin/sh\necho '{output}'\n")
        binary.chmod(0o755)
        with pytest.raises(EngineError, match=message):
            GymEnv()
