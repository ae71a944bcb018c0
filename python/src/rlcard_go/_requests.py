"""The types that cross between Python and the engine, and the checks on what is sent to it."""

import operator
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import Any, TypedDict, TypeGuard

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._engine import Engine, EngineError, IllegalActionError

Option = int | str | Sequence[str]


class Positions(TypedDict):
    """A batch of positions. These are also the inputs of a model that `rlcard export` wrote."""

    observation: NDArray[np.float32]  # [n, observation_size]
    action_mask: NDArray[np.bool_]  # [n, actions]
    action_features: NDArray[np.float32]  # [n, actions, feature_size], with zeros for illegal actions


Policy = Callable[[Positions], ArrayLike]
"""Takes a batch of positions, and returns a legal action for each. It is never asked for a forced move."""

Agent = str | os.PathLike[str] | Policy
"""Any agent that the command line takes, or a policy."""


@dataclass(frozen=True)
class Table:
    """The fixed facts of a game at one table."""

    game: str
    options: dict[str, int | list[str]]
    players: int
    rounds: int  # a score is a return divided by this
    encoding: int  # the version of the observation, the features and the action numbers
    observation_size: int
    feature_size: int
    action_names: list[str]
    encoder: str = ""  # what writes the observation and the features; empty for the game's first encoding
    action_logits: bool = True  # whether a model has a logit for each action, or scores by features alone


def table_of(spec: dict[str, Any]) -> Table:
    return Table(**{field.name: spec[field.name] for field in fields(Table)})


def opponents_of(against: Agent | Sequence[Policy] | None) -> list[Policy]:
    """Return the policies among which the opponents' seats are shared: none, for an agent of the engine's."""
    if isinstance(against, str | os.PathLike | None):
        return []
    if callable(against):
        return [against]
    if not (isinstance(against, list | tuple) and against and all(map(callable, against))):
        raise TypeError(f"against must be one agent's name or path, a policy, or a list of policies, not {against!r}")
    return list(against)


def table_fields(
    game: str | None, options: dict[str, Option], encoder: str | None, against: Agent | Sequence[Policy] | None = None
) -> dict[str, Any]:
    """Put a table and an opponent as a request does. Names may come as one string, with commas between them."""
    for name, value, example in (("game", game, "ruler"), ("encoder", encoder, "v2")):
        if not isinstance(value, str | None):
            raise TypeError(f'{name} must be a name, such as "{example}", not {value!r}')
    lists = {name: value.split(",") for name, value in options.items() if _is_names(value)}
    opponent = {"policy": True} if opponents_of(against) else {"against": against}
    return {"game": game, "options": options | lists, "encoder": encoder, **opponent}


def _is_names(value: Option) -> TypeGuard[str]:
    return isinstance(value, str) and not value.isdigit()


def whole(name: str, value: Any, least: int, bits: int = 31) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}") from None
    if not least <= number < 1 << bits:
        raise ValueError(f"{name} must be at least {least} and below 2**{bits}, not {number}")
    return number


def whole_or_none(name: str, value: Any, least: int) -> int | None:
    return None if value is None else whole(name, value, least)


def checked_actions(actions: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.integer[Any]]:
    array = np.asarray(actions)
    if array.shape != shape:
        wanted = f"actions of shape {shape}" if shape else "one action"
        raise ValueError(f"expected {wanted}, and got shape {array.shape}")
    if array.dtype.kind not in "iu":
        raise TypeError(f"an action is an integer, not {array.dtype}")
    return array


def read_positions(engine: Engine, rows: NDArray[np.intp]) -> Positions:
    """Copy some rows of the engine's positions."""
    arrays = engine.arrays
    return Positions(
        observation=arrays["observation"][rows],
        action_mask=arrays["action_mask"][rows],
        action_features=arrays["action_features"][rows],
    )


def choose(policy: Policy, engine: Engine, rows: NDArray[np.intp]) -> None:
    """Write a policy's choices for some rows of the engine's positions."""
    engine.arrays["choices"][rows] = checked_actions(policy(read_positions(engine, rows)), rows.shape)


def play(
    engine: Engine, op: str, opponents: Sequence[Policy], policy: Policy | None = None, /, **request: Any
) -> dict[str, Any]:
    """Make a call during which the engine may ask for moves. The opponents take the tables in turn."""
    reply = engine.call(op, **request)
    while count := reply.get("rows"):
        if policy is not None and not reply.get("opponent"):
            choose(policy, engine, np.arange(count))
            reply = engine.call("answer")
            continue
        whose = engine.arrays["tables"][:count] % len(opponents)
        for index in np.unique(whose):
            choose(opponents[index], engine, np.flatnonzero(whose == index))
        try:
            reply = engine.call("answer")
        except IllegalActionError as error:  # unlike the caller's own, it leaves a game in the middle of a step
            raise EngineError(f"the opponent failed: {error}") from None
    return reply
