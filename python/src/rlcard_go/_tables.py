"""What the environments share: tables in an engine, and the checks on what is sent to them."""

import operator
import os
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal, TypedDict, TypeGuard

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from ._engine import Engine

Agent = str | os.PathLike[str]
Option = int | str | Sequence[str]
OnIllegal = Literal["raise", "forfeit"]

RENDER_MODES = ["ansi", "human"]


class Positions(TypedDict):
    """A batch of positions. These are also the inputs of a model that `rlcard export` wrote."""

    observation: NDArray[np.float32]  # [n, observation_size]
    action_mask: NDArray[np.bool_]  # [n, actions]
    action_features: NDArray[np.float32]  # [n, actions, feature_size], with zeros for illegal actions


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


def table_of(spec: dict[str, Any]) -> Table:
    return Table(**{field.name: spec[field.name] for field in fields(Table)})


def table_fields(game: str | None, options: dict[str, Option], against: Agent | None) -> dict[str, Any]:
    """Put a table and an opponent as a request does. Names may come as one string, with commas between them."""
    if not isinstance(game, str | None):
        raise TypeError(f'game must be a name, such as "ruler", not {game!r}')
    if not isinstance(against, str | os.PathLike | None):
        raise TypeError(
            f"against must be one agent's name or path, not {against!r}: run_bot makes a function an exec: agent"
        )
    lists = {name: value.split(",") for name, value in options.items() if _is_names(value)}
    return {"game": game, "options": options | lists, "against": against}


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


def read_positions(engine: Engine, rows: int) -> Positions:
    arrays = engine.arrays
    return Positions(
        observation=arrays["observation"][:rows].copy(),
        action_mask=arrays["action_mask"][:rows].copy(),
        action_features=arrays["action_features"][:rows].copy(),
    )


def floats(*shape: int) -> spaces.Box:
    """The space of finite floats. Most lie from 0 to 1, but the engine promises no bounds."""
    largest = float(np.finfo(np.float32).max)
    return spaces.Box(-largest, largest, shape, np.float32)


class Tables:
    """Tables in an engine of their own."""

    def __init__(
        self,
        game: str | None,
        options: dict[str, Option],
        *,
        on_illegal: OnIllegal,
        render_mode: str | None,
        count: int = 1,
        against: Agent | None = None,
        seat: int | None = None,
        workers: int | None = None,
        skip_forced: bool = False,
        autoreset: bool = False,
    ) -> None:
        if on_illegal not in ("raise", "forfeit"):
            raise ValueError(f'on_illegal must be "raise" or "forfeit", not {on_illegal!r}')
        if render_mode not in (None, *RENDER_MODES):
            raise ValueError(f"render_mode must be None or one of {RENDER_MODES}, not {render_mode!r}")
        if against == "":
            raise ValueError('against must name an agent, such as "greedy"')
        self._count, self._render_mode, self._dealt = count, render_mode, False
        self._engine = Engine()
        try:
            reply = self._engine.call(
                "open",
                **table_fields(game, options, against),
                tables=whole("num_envs", count, 1),
                seat=whole_or_none("seat", seat, 0),
                workers=whole_or_none("workers", workers, 1),
                skip_forced=bool(skip_forced),
                autoreset=autoreset,
                forfeit=on_illegal == "forfeit",
            )
        except BaseException:
            self.close()
            raise
        self.table = table_of(reply["spec"])

    def __getitem__(self, name: str) -> NDArray[Any]:
        """Return a shared array, which the next step overwrites."""
        self._engine.check()
        if not self._dealt:
            raise ValueError("no game is in progress: call reset")
        return self._engine.arrays[name]

    def reset(self, seed: int | None, rng: np.random.Generator, options: dict[str, Any] | None) -> None:
        """Deal from the seed or, without one, from the environment's generator."""
        for name in options or {}:  # others are ignored, as the toolkits' own checks require
            if name in ("game", *self.table.options):
                raise ValueError(f"reset cannot change the table: give {name} when making the environment")
        self._engine.call("reset", seed=int(rng.integers(1 << 63)) if seed is None else whole("seed", seed, 0, 64))
        self._dealt = True

    def step(self, actions: ArrayLike, shape: tuple[int, ...] = ()) -> None:
        self["actions"][:] = checked_actions(actions, shape)
        self._engine.call("step")

    def positions(self, player: int | None = None) -> Positions:
        self._engine.call("positions", player=player)
        return read_positions(self._engine, self._count)

    def text(self, index: int = 0, player: int | None = None) -> str:
        return str(self._engine.call("render", index=index, player=player)["text"])

    def render(self, player: int | None = None) -> str | None:
        if self._render_mode == "human":
            print(self.text(player=player))
        return self.text(player=player) if self._render_mode == "ansi" else None

    def close(self) -> None:
        self._engine.close()
