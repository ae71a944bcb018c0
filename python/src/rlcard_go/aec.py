"""The PettingZoo environment. It needs PettingZoo, which the rest of the package does not."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ._render import RENDER_MODES
from ._requests import Option, Positions, whole
from ._tables import CopiesDeeply, OnIllegal, Tables

try:
    import pettingzoo
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("rlcard_go.aec needs PettingZoo: pip install pettingzoo", name=error.name) from error

__all__ = ["AECEnv"]


class AECEnv(CopiesDeeply, pettingzoo.AECEnv):
    """A game in which the caller moves for every player: "player_0", "player_1" and so on.

    Every move is a step, even a forced one. A player who has gone out stays an agent until the game ends.
    Rendering shows the view of the selected agent.

    An observation has "observation" and "action_mask", as in PettingZoo's own games, and with `action_features=True`
    it has those too. The other arguments are those of GymEnv.
    """

    def __init__(
        self,
        game: str | None = None,
        *,
        on_illegal: OnIllegal = "raise",
        render_mode: str | None = None,
        encoder: str | None = None,
        action_features: bool = False,
        **options: Option,
    ) -> None:
        super().__init__()
        self._tables = Tables(game, options, encoder=encoder, on_illegal=on_illegal, render_mode=render_mode)
        self._rng = np.random.default_rng()
        self.table = table = self._tables.table
        self.render_mode = render_mode
        self.metadata = {
            "name": f"{table.game}_v{table.encoding}",
            "render_modes": RENDER_MODES,
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{player}" for player in range(table.players)]
        self.agents: list[str] = []
        actions = len(table.action_names)
        self.action_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Discrete(actions) for agent in self.possible_agents
        }
        features: dict[str, Any] = {"action_features": self._tables.feature_space()} if action_features else {}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=self._tables.observation_space(),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
                **features,
            )
            for agent in self.possible_agents
        }
        self.state_space = spaces.flatten_space(self._tables.observation_space(table.players))

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal a game. The options may choose its "deal"."""
        if seed is not None:
            self._rng = np.random.default_rng(whole("seed", seed, 0, 64))
        self._tables.reset(seed, self._rng, options)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._select()

    def step(self, action: Any) -> None:
        if not self.agents:
            raise ValueError("no game is in progress: call reset")
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._tables.step(action)
        self._cumulative_rewards[self.agent_selection] = 0.0
        self.rewards = dict(zip(self.agents, self._tables["rewards"][0].tolist(), strict=True))
        self._accumulate_rewards()
        self.terminations = dict.fromkeys(self.agents, bool(self._tables["done"][0]))
        self._select()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        positions = self._tables.positions(self._player(agent))
        parts = {
            "observation": positions["observation"][0],
            "action_mask": positions["action_mask"][0].astype(np.int8),
            "action_features": positions["action_features"][0],
        }
        return {name: part for name, part in parts.items() if name in self.observation_spaces[agent].spaces}

    def state(self) -> NDArray[np.float32]:
        """Return every player's observation, end to end. It shows all the hands, so it is for a central critic."""
        return np.concatenate([self._tables.positions(p)["observation"][0] for p in range(self.table.players)])

    def positions(self) -> Positions:
        """Return the mover's position as a batch of one."""
        return self._tables.positions()

    def render(self) -> Any:
        return self._tables.render(self._player(self.agent_selection) if self.agents else None)

    def close(self) -> None:
        self._tables.close()

    def _player(self, agent: str) -> int:
        if agent not in self.possible_agents:
            raise ValueError(f"there is no agent {agent!r}: they are player_0 to {self.possible_agents[-1]}")
        return self.possible_agents.index(agent)

    def _select(self) -> None:
        self.agent_selection: str = self.possible_agents[int(self._tables["players"][0])]
        if self.render_mode == "human":
            self.render()
