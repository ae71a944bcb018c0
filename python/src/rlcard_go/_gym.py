"""One seat against an agent."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from ._render import RENDER_MODES
from ._requests import Agent, Option, Positions
from ._tables import CopiesDeeply, OnIllegal, Tables

Observation = NDArray[np.float32]


class GymEnv(CopiesDeeply, gymnasium.Env[Observation, Any]):
    """A Gymnasium environment for one seat, with copies of an agent in the others. An episode is a whole game.

    Args:
        game: "ruler" or "ladder". By default, the table of the model that `against` names, or else Ruler.
        against: any agent that the command line takes, or a policy.
        seat: the player to be. By default each game draws one.
        skip_forced: have the engine make the moves that offer no choice.
        on_illegal: "raise" raises IllegalActionError and changes nothing. "forfeit" ends the game with the worst
            return there is.
        render_mode: "ansi", "human" or "rgb_array", for the seat's view as text or as a picture of that text.
        encoder: what writes the observations and the action features. By default, the table's own.
        options: the table: players, decks, ranks, rounds and variants, or players, hand and variants.
    """

    metadata: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        game: str | None = None,
        *,
        against: Agent = "greedy",
        seat: int | None = None,
        skip_forced: bool = False,
        on_illegal: OnIllegal = "raise",
        render_mode: str | None = None,
        encoder: str | None = None,
        **options: Option,
    ) -> None:
        self._tables = Tables(
            game,
            options,
            encoder=encoder,
            against="" if against is None else against,
            seat=seat,
            skip_forced=skip_forced,
            on_illegal=on_illegal,
            render_mode=render_mode,
        )
        self.table = self._tables.table
        self.render_mode = render_mode
        self.observation_space = self._tables.observation_space()
        self.action_space = gymnasium.spaces.Discrete(len(self.table.action_names))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Deal a game. The options may choose its "seat" and its "deal"."""
        super().reset(seed=seed)
        self._tables.reset(seed, self.np_random, options)
        return self._show()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        self._tables.step(action)
        observation, info = self._show()
        return observation, float(self._tables["rewards"][0]), bool(self._tables["done"][0]), False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Say which actions are legal, as sb3-contrib's MaskablePPO expects."""
        return np.array(self._tables["masks"][0])

    def positions(self) -> Positions:
        """Return the position, with its action features, as a batch of one."""
        return self._tables.positions()

    def render(self) -> Any:
        return self._tables.render()

    def close(self) -> None:
        self._tables.close()

    def _show(self) -> tuple[Observation, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        tables = self._tables
        # Gymnasium's Discrete.sample takes a mask of int8 alone.
        info = {"action_mask": tables["masks"][0].astype(np.int8), "player": int(tables["players"][0])}
        return tables["observations"][0].copy(), info
