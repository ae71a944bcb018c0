"""Environments for Peasant to Ruler and Alan's Ladder, played by the Go engine.

The PettingZoo environment is in `rlcard_go.aec`, which needs PettingZoo. Models as PyTorch modules are in
`rlcard_go.torch`, which needs PyTorch and safetensors.
"""

import gymnasium

from ._engine import EngineError, IllegalActionError
from ._gym import GymEnv
from ._policy import Interval, Result, evaluate, run_bot
from ._requests import Policy, Positions, Table
from ._vector import VectorEnv

__all__ = [
    "EngineError",
    "GymEnv",
    "IllegalActionError",
    "Interval",
    "Policy",
    "Positions",
    "Result",
    "Table",
    "VectorEnv",
    "evaluate",
    "run_bot",
]

for _game in ("ruler", "ladder"):
    gymnasium.register(
        f"rlcard_go/{_game.title()}-v1",
        entry_point="rlcard_go:GymEnv",
        vector_entry_point="rlcard_go._vector:make_vec",
        kwargs={"game": _game, "against": "greedy"},
    )
