"""A Python function as an agent."""

import contextlib
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TextIO

import numpy as np

from ._engine import Engine, IllegalActionError
from ._requests import Agent, Option, Policy, choose, opponents_of, play, table_fields, table_of, whole, whole_or_none


@dataclass(frozen=True)
class Interval:
    """A mean, and its 95% interval."""

    mean: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.mean:.3f} [{self.low:.3f}, {self.high:.3f}]"


@dataclass(frozen=True)
class Result:
    """What `rlcard eval --json` prints."""

    games: int
    score: Interval  # mean reward a round: from -1 to 1, and 0 among equals
    win_rate: Interval


def evaluate(
    policy: Policy,
    against: Agent = "greedy",
    *,
    game: str | None = None,
    games: int | None = None,
    seed: int = 1,
    workers: int = 1,
    encoder: str | None = None,
    **options: Option,
) -> Result:
    """Measure a policy as `rlcard eval` would: on the same duplicate deals, with the same intervals.

    More workers speed up a slow opponent. The batches then come in no fixed order, which matters only to a policy
    that keeps state or draws random numbers.
    """
    if len(opponents := opponents_of(against)) > 1:
        raise TypeError("against must be one agent or one policy: evaluate against each in turn")
    with contextlib.closing(Engine()) as engine:
        reply = play(
            engine,
            "evaluate",
            opponents,
            policy,
            **table_fields(game, options, encoder, against),
            games=whole_or_none("games", games, 1),
            seed=whole("seed", seed, 0, 64),
            workers=whole("workers", workers, 1),
        )
    result = reply["result"]
    return Result(result["games"], _interval(result["score"]), _interval(result["win_rate"]))


def _interval(fields: dict[str, float]) -> Interval:
    return Interval(float(fields["mean"]), float(fields["low"]), float(fields["high"]))  # JSON writes 1.0 as 1


def run_bot(policy: Policy, *, encoder: str | None = None) -> None:
    """Answer the bot protocol on standard input and output, until the input ends.

    A script that calls this is the agent "exec:python SCRIPT". Whatever else is printed goes to standard error,
    even by a C library or a child process.
    """
    with _reserved_output() as answers, contextlib.closing(Engine()) as engine:
        for line in sys.stdin:
            if not line.lstrip("\ufeff").strip():
                continue
            reply = engine.call("encode", line=line, encoder=encoder)
            if "spec" in reply:  # sent with the first request of each table
                names = table_of(reply["spec"]).action_names
            choose(policy, engine, np.arange(1))
            action = int(engine.arrays["choices"][0])
            legal = {int(a): names[a] for a in engine.arrays["action_mask"][0].nonzero()[0]}
            if action not in legal:
                raise IllegalActionError(f"the policy chose action {action}, and the legal ones are {legal}")
            print(legal[action], file=answers, flush=True)


@contextlib.contextmanager
def _reserved_output() -> Iterator[TextIO]:
    """Yield the only way to standard output. Meanwhile sys.stdout and file descriptor 1 lead to standard error."""
    stdout = sys.stdout
    with open(os.dup(1), "w", encoding="utf-8") as reserved, contextlib.redirect_stdout(sys.stderr):
        os.dup2(2, 1)
        try:
            yield reserved if _descriptor(stdout) == 1 else stdout
        finally:
            stdout.flush()
            os.dup2(reserved.fileno(), 1)


def _descriptor(stream: TextIO) -> int | None:
    try:
        return stream.fileno()
    except (OSError, AttributeError):  # it is in memory
        return None
