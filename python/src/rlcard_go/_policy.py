"""A Python function as an agent."""

import contextlib
import sys
from collections.abc import Callable
from dataclasses import dataclass

from numpy.typing import ArrayLike

from ._engine import Engine, IllegalActionError
from ._tables import (
    Agent,
    Option,
    Positions,
    checked_actions,
    read_positions,
    table_fields,
    table_of,
    whole,
    whole_or_none,
)

Policy = Callable[[Positions], ArrayLike]
"""Takes a batch of positions, and returns a legal action for each. It is never asked for a forced move."""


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
    **options: Option,
) -> Result:
    """Measure a policy as `rlcard eval` would: on the same duplicate deals, with the same intervals.

    More workers speed up a slow opponent. The batches then come in no fixed order, which matters only to a policy
    that keeps state or draws random numbers.
    """
    with contextlib.closing(Engine()) as engine:
        reply = engine.call(
            "evaluate",
            **table_fields(game, options, against),
            games=whole_or_none("games", games, 1),
            seed=whole("seed", seed, 0, 64),
            workers=whole("workers", workers, 1),
        )
        while rows := reply.get("rows"):
            engine.arrays["choices"][:rows] = checked_actions(policy(read_positions(engine, rows)), (rows,))
            reply = engine.call("answer")
    result = reply["result"]
    return Result(result["games"], _interval(result["score"]), _interval(result["win_rate"]))


def _interval(fields: dict[str, float]) -> Interval:
    return Interval(float(fields["mean"]), float(fields["low"]), float(fields["high"]))  # JSON writes 1.0 as 1


def run_bot(policy: Policy) -> None:
    """Answer the bot protocol on standard input and output, until the input ends.

    A script that calls this is the agent "exec:python SCRIPT". What the policy prints goes to standard error.
    """
    answers = sys.stdout
    with contextlib.closing(Engine()) as engine, contextlib.redirect_stdout(sys.stderr):
        for line in sys.stdin:
            if not line.lstrip("\ufeff").strip():
                continue
            reply = engine.call("encode", line=line)
            if "spec" in reply:  # sent with the first request of each table
                names = table_of(reply["spec"]).action_names
            action = int(checked_actions(policy(read_positions(engine, 1)), (1,))[0])
            legal = {int(a): names[a] for a in engine.arrays["action_mask"][0].nonzero()[0]}
            if action not in legal:
                raise IllegalActionError(f"the policy chose action {action}, and the legal ones are {legal}")
            print(legal[action], file=answers, flush=True)
