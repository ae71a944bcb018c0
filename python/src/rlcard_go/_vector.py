"""Many tables in one call."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode
from numpy.typing import ArrayLike, NDArray

from ._render import RENDER_MODES
from ._requests import Agent, Option, Policy, Positions, whole
from ._tables import CopiesDeeply, OnIllegal, Tables

Observations = NDArray[np.float32]

_MODES = {mode.value.lower(): mode for mode in AutoresetMode}


class MaskedDiscrete(spaces.Discrete[np.int64]):
    """A Discrete that also takes a mask of bool."""

    def sample(self, mask: Any = None, probability: Any = None) -> np.int64:
        return super().sample(None if mask is None else np.asarray(mask, np.int8), probability)


class MaskedMultiDiscrete(spaces.MultiDiscrete):
    """A MultiDiscrete that also takes a mask as one array, with a row for each table."""

    def sample(self, mask: Any = None, probability: Any = None) -> NDArray[np.integer[Any]]:
        if not isinstance(mask, np.ndarray) or probability is not None:
            return super().sample(mask, probability)
        if mask.shape != (shape := (len(self.nvec), int(self.nvec[0]))):
            raise ValueError(f"expected a mask of shape {shape}, and got {mask.shape}")
        actions: NDArray[np.int64] = np.where(mask, self.np_random.random(shape), -1).argmax(1)
        return actions


class VectorEnv(CopiesDeeply, gymnasium.vector.VectorEnv[Observations, ArrayLike, NDArray[Any]]):
    """A Gymnasium vector environment.

    Against an agent, the caller has one seat at each table, and rewards have the shape [num_envs]. In self-play, the
    caller moves for whoever is in info["player"], and rewards have the shape [num_envs, players].

    Args:
        num_envs: the number of tables, up to 65,536.
        against: as for GymEnv, or None for self-play. Of a list of policies, table i gets policy i % len(against).
        autoreset_mode: "SameStep" deals the next game in the step that ends one. "NextStep" deals it in the step
            after, and ignores that table's action: Gymnasium's vector wrappers need this, and make_vec chooses it.
            "Disabled" leaves it to reset, whose option "reset_mask" marks the tables to deal at.
        max_episode_steps: truncate a game after this many steps.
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
        against: Agent | Sequence[Policy] | None = None,
        seat: int | None = None,
        skip_forced: bool = False,
        on_illegal: OnIllegal = "raise",
        render_mode: str | None = None,
        workers: int | None = None,
        copy: bool = True,
        autoreset_mode: AutoresetMode | str = AutoresetMode.SAME_STEP,
        max_episode_steps: int | None = None,
        encoder: str | None = None,
        **options: Option,
    ) -> None:
        mode = _MODES.get(
            str(getattr(autoreset_mode, "value", autoreset_mode)).replace("_", "").replace("-", "").lower()
        )
        if mode is None:
            raise ValueError(f'autoreset_mode must be "SameStep", "NextStep" or "Disabled", not {autoreset_mode!r}')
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
            encoder=encoder,
            autoreset=mode is not AutoresetMode.DISABLED,
            next_step=mode is AutoresetMode.NEXT_STEP,
            max_steps=max_episode_steps,
        )
        self._copy = copy
        self.metadata = {**self.metadata, "autoreset_mode": mode}
        self.table = self._tables.table
        self.num_envs = int(num_envs)
        self.render_mode = render_mode
        self.single_observation_space = self._tables.observation_space()
        self.single_action_space = MaskedDiscrete(len(self.table.action_names))
        self.observation_space = self._tables.observation_space(self.num_envs)
        self.action_space = MaskedMultiDiscrete(np.full(self.num_envs, len(self.table.action_names)))

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        """Deal at every table. One seed stands for [seed, seed + 1, …].

        The options are those of GymEnv.reset, and "reset_mask", which marks the only tables to deal at.
        """
        options = dict(options or {})
        if (mask := options.pop("reset_mask", None)) is not None:
            mask = np.asarray(mask)
            if mask.dtype != bool or mask.shape != (self.num_envs,):
                raise ValueError(f"reset_mask must be {self.num_envs} of bool, not {mask.shape} of {mask.dtype}")
        if seed is not None:
            if not isinstance(seed, Sequence | np.ndarray):
                first = whole("seed", seed, 0, 64)
                seed = [(first + index) % (1 << 64) for index in range(self.num_envs)]
            if given := [whole("seed", each, 0, 64) for each in seed if each is not None]:
                self._np_random, self._np_random_seed = np.random.default_rng(given), given[0]
        self._tables.reset(seed, self.np_random, options, mask)
        return self._show()

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observations, NDArray[np.float32], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]]:
        """Make a move at every table. If any is refused, no table changes."""
        self._tables.step(actions, (self.num_envs,))
        observations, info = self._show()
        terminated, truncated = self._tables["done"].copy(), self._tables["truncated"].copy()
        done = terminated | truncated
        if self.metadata["autoreset_mode"] is AutoresetMode.SAME_STEP and len(ended := np.flatnonzero(done)):
            finals = np.empty(self.num_envs, object)
            for index, final in zip(ended, self._tables["final_observations"][ended], strict=True):
                finals[index] = final
            last = {
                "action_mask": self._tables["final_masks"] & done[:, None],
                "player": self._tables["final_players"] * done,
            }
            info |= _present({"final_obs": finals, "final_info": _present(last, done)}, done)
        return observations, self._tables["rewards"].copy(), terminated, truncated, info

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
        frames = tuple(self._tables.render(index=index) for index in range(self.num_envs))
        return None if self.render_mode == "human" else frames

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
        return self._take("observations"), _present(info, np.ones(self.num_envs, bool))


def make_vec(autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP, **arguments: Any) -> VectorEnv:
    """Make the environment for gymnasium.make_vec, in the mode that Gymnasium's own vectors have."""
    return VectorEnv(autoreset_mode=autoreset_mode, **arguments)


def _present(info: dict[str, Any], tables: NDArray[np.bool_]) -> dict[str, Any]:
    """Add the masks by which Gymnasium's wrappers tell which tables have each entry."""
    return info | {f"_{name}": tables.copy() for name in info}
