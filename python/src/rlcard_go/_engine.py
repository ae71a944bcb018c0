"""The engine's process, and the protocol of `rlcard engine`."""

import contextlib
import json
import mmap
import os
import subprocess
import sys
import weakref
from pathlib import Path
from typing import IO, Any, cast

import numpy as np
from numpy.typing import NDArray

PROTOCOL = 1


class EngineError(RuntimeError):
    """The engine is not running, or an agent in it failed."""


class IllegalActionError(ValueError):
    """The rules forbid an action. Nothing has changed."""


_ERRORS: dict[str, type[Exception]] = {"illegal": IllegalActionError, "usage": ValueError}


def binary() -> str:
    bundled = Path(__file__).with_name("bin") / ("rlcard.exe" if sys.platform == "win32" else "rlcard")
    return os.environ.get("RLCARD_BINARY") or str(bundled)


class Engine:
    """One engine process. It is for one thread at a time."""

    def __init__(self) -> None:
        self.arrays: dict[str, NDArray[Any]] = {}  # shared with the engine, which rewrites them at each call
        self._owner = os.getpid()
        self._calls = 0
        try:
            # In a group of its own, so that Ctrl-C interrupts Python alone.
            self._process = subprocess.Popen(
                [binary(), "engine"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            raise EngineError(
                f"cannot start the engine: {error}: install the wheel, or set RLCARD_BINARY to an rlcard binary"
            ) from error
        self._input, self._output = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
        self._stop = weakref.finalize(self, _stop, self._process, self._owner)
        if (protocol := self._read().get("protocol")) != PROTOCOL:
            self.close()
            raise EngineError(
                f"{binary()} speaks protocol {protocol} and rlcard_go speaks {PROTOCOL}: use one release of both"
            )

    def call(self, op: str, **fields: Any) -> dict[str, Any]:
        self.check()
        self._calls += 1
        request = json.dumps({"id": self._calls, "op": op, **fields}, default=_plain)
        try:
            self._input.write(request.encode() + b"\n")
            self._input.flush()
        except OSError:
            raise self._lost() from None
        while True:  # past the replies to calls that Ctrl-C cut short
            reply = self._read()
            if "memory" in reply:
                self._map(reply["memory"])
            if reply["id"] == self._calls:
                break
        if "error" in reply:
            raise _ERRORS.get(reply["kind"], EngineError)(reply["error"])
        return reply

    def check(self) -> None:
        """Raise unless this process may use the engine and its arrays."""
        if not self._stop.alive:
            raise EngineError("the engine has stopped: make a new environment")
        if os.getpid() != self._owner:
            raise EngineError("an environment cannot be used across a fork: pickle it, or make one in each process")

    def close(self) -> None:
        self._stop()
        self.arrays = {}

    def _read(self) -> dict[str, Any]:
        line = self._output.readline()
        try:
            reply: dict[str, Any] = json.loads(line)
        except ValueError:
            raise self._lost(line) from None
        return reply

    def _lost(self, line: bytes = b"") -> EngineError:
        self.close()
        if line.endswith(b"\n"):
            return EngineError(f"{binary()} is not an rlcard engine: it wrote {line[:80]!r}")
        return EngineError(f"the engine died, with exit status {self._process.returncode}")

    def _map(self, memory: dict[str, Any]) -> None:
        # Windows cannot remove a mapped file, but it drops a temporary one when its last user has gone.
        with open(os.open(memory["path"], os.O_RDWR | getattr(os, "O_TEMPORARY", 0)), "r+b") as file:
            shared = mmap.mmap(file.fileno(), 0)
        with contextlib.suppress(OSError):
            os.remove(memory["path"])
        for array in memory["arrays"]:
            self.arrays[array["name"]] = np.ndarray(array["shape"], array["dtype"], shared, array["offset"])


def _plain(value: object) -> object:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    raise TypeError(f"expected a number, a name or a list of names, not {value!r}")


def _stop(process: "subprocess.Popen[bytes]", owner: int) -> None:
    if os.getpid() != owner:
        return
    # The end of its input stops an idle engine, and SIGTERM a busy one. Both let it stop its bots.
    with contextlib.suppress(OSError):
        cast(IO[bytes], process.stdin).close()
    for patience, insist in ((0.5, process.terminate), (5, process.kill)):
        try:
            process.wait(patience)
        except subprocess.TimeoutExpired:
            insist()
    process.wait()
    cast(IO[bytes], process.stdout).close()
