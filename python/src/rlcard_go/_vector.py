"""Many tables in one call."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._tables import RENDER_MODES, Agent, OnIllegal, Option, Positions, Tables, floats

Observations = NDArray[np.float32]


class VectorEnv(gymnasium.vector.VectorEnv[Observations, ArrayLike, NDArray[Any]]):
    """A Gymnasium vector environment. A table whose game ends starts its next in the same step.

    Against an agent, the caller has one seat at each table, and rewards have the shape [num_envs]. In self-play, the
    caller moves for whoever is in info["player"], and rewards have the shape [num_envs, players].

    Args:
        num_envs: the number of tables, up to 65,536.
        against: any agent that the command line takes, or None for self-play.
        workers: the engine's threads: by default, every core. It changes no result.
        copy: with False, observations and masks are read-only views that the next step overwrites.

    The other arguments are those of GymEnv.
    """

    metadata: dict[str, Any] = {  # noqa: RUF012
        "render_modes": RENDER_MODES,
        "render_fps": 1,
        "autoreset_mode": AutoresetMode.SAME_STEP,
    }

    def __init__(
        self,
        game: str | None = None,
        num_envs: int = 1024,
        *,
        against: Agent | None = None,
        seat: int | None = None,
        skip_forced: bool = False,
        on_illegal: OnIllegal = "raise",
        render_mode: str | None = None,
        workers: int | None = None,
        copy: bool = True,
        **options: Option,
    ) -> None:
        self._tables = Tables(
            game,
            options,
            count=num_envs,
            against=against,
            seat=seat,
            skip_forced=skip_forced,
            on_illegal=on_illegal,
            render_mode=render_mode,
            workers=workers,
            autoreset=True,
        )
        self._copy = copy
        self.table = self._tables.table
        self.num_envs = int(num_envs)
        self.render_mode = render_mode
        self.single_observation_space = floats(self.table.observation_size)
        self.single_action_space = gymnasium.spaces.Discrete(len(self.table.action_names))
        self.observation_space = floats(self.num_envs, self.table.observation_size)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        if options and "reset_mask" in options:
            raise ValueError("tables reset themselves when their games end, and cannot be reset one by one")
        super().reset(seed=seed)
        self._tables.reset(seed, self.np_random, options)
        return self._show()

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observations, NDArray[np.float32], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]]:
        """Make a move at every table. If any is refused, no table changes."""
        self._tables.step(actions, (self.num_envs,))
        observations, info = self._show()
        done = self._tables["done"].copy()
        if len(ended := np.flatnonzero(done)):
            finals = np.empty(self.num_envs, object)
            for index, final in zip(ended, self._tables["final_observations"][ended], strict=True):
                finals[index] = final
            info.update(final_obs=finals, _final_obs=done.copy(), final_info={}, _final_info=done.copy())
        return observations, self._tables["rewards"].copy(), done, np.zeros_like(done), info

    def action_masks(self) -> NDArray[np.bool_]:
        """Say which actions are legal: [num_envs, actions]."""
        return self._take("masks")

    def positions(self) -> Positions:
        """Return every table's position, with its action features."""
        return self._tables.positions()

    def random_actions(self) -> NDArray[np.int64]:
        """Return a legal action for each table, all equally likely. The engine draws them once a step."""
        return self._tables["random_actions"].copy()

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        views = tuple(self._tables.text(index) for index in range(self.num_envs))
        if self.render_mode == "human":
            print(*views, sep="\n")
        return views if self.render_mode == "ansi" else None

    def close_extras(self, **kwargs: Any) -> None:
        if hasattr(self, "_tables"):  # Gymnasium also closes an environment whose construction failed
            self._tables.close()

    def __enter__(self) -> "VectorEnv":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _take(self, name: str) -> NDArray[Any]:
        if self._copy:
            return self._tables[name].copy()
        view = self._tables[name].view()
        view.flags.writeable = False
        return view

    def _show(self) -> tuple[Observations, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        info = {"action_mask": self.action_masks(), "player": self._tables["players"].copy()}
        # Gymnasium's wrappers look for a mask of the tables that have each entry.
        info |= {f"_{name}": np.ones(self.num_envs, bool) for name in info}
        return self._take("observations"), info
