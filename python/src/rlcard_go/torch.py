"""Models as PyTorch modules. This needs PyTorch and safetensors, which the rest of the package does not."""

import base64
import contextlib
import json
import os
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._engine import Engine
from ._requests import Option, Positions, Table, table_fields, table_of
from ._vector import VectorEnv

try:
    import safetensors.torch
    import torch
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(f"rlcard_go.torch needs it: pip install {error.name}", name=error.name) from error

__all__ = ["Network", "load"]


class Network(torch.nn.Module):
    """The network that rlcard trains and plays: ReLU layers under one linear head.

    The head gives a logit for each action (if `table.action_logits`), a weight for each action feature, and the value.

    Args:
        table: the `table` of an environment.
        hidden: the width of each hidden layer.
        algo: the learner's name.
        scores: what the scores mean: "logits", "mixture" (logits that are meant to be sampled) or "action_values".
            By default they are logits, unless `algo` is a learner of ours that says otherwise.
    """

    def __init__(
        self, table: Table, hidden: Sequence[int] = (128, 128), algo: str = "pytorch", scores: str | None = None
    ) -> None:
        super().__init__()
        self.table, self.algo, self.scores = table, algo, scores
        self._logits = len(table.action_names) if table.action_logits else 0
        widths = [table.observation_size, *hidden, self._logits + table.feature_size + 1]
        self.layers = torch.nn.ModuleList(torch.nn.Linear(inputs, outputs) for inputs, outputs in pairwise(widths))

    def forward(self, positions: Positions | Mapping[str, Any]) -> tuple[torch.Tensor, torch.Tensor]:
        """Return each action's score, which is -inf if it is illegal, and each position's value."""
        like = self.layers[0].weight
        x = torch.as_tensor(positions["observation"]).to(like)
        if x.shape[-1] != self.table.observation_size:
            raise ValueError(
                f"this network reads {self.table.observation_size} numbers, and was given {x.shape[-1]}: "
                f"play at a table like {self.table.options}, with encoder={self.table.encoder!r}"
            )
        for layer in self.layers[:-1]:
            x = layer(x).relu()
        logits, weights, values = self.layers[-1](x).split([self._logits, self.table.feature_size, 1], dim=-1)
        scores = (torch.as_tensor(positions["action_features"]).to(like) @ weights[..., None])[..., 0]
        if self._logits:
            scores = scores + logits
        legal = torch.as_tensor(positions["action_mask"]).to(like.device, torch.bool)
        return scores.masked_fill(~legal, -torch.inf), values[..., 0]

    def act(self, positions: Positions) -> NDArray[np.int64]:
        """Return the most likely action of each position. This method is a policy."""
        with torch.no_grad():
            return np.asarray(self(positions)[0].argmax(-1).cpu(), np.int64)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a model file, and check on real positions that it gives this module's scores and values.

        If it does not, or rlcard could not play it, raise ValueError and leave any older file as it was.
        """
        target = Path(path).resolve()
        draft = target.with_name(f".tmp-{target.name}{os.getpid()}")
        try:
            batches = _random_positions(self.table)
            own = self._outputs(batches)  # first, since a pruned layer brings its weight up to date when it runs
            draft.write_bytes(self._file())
            saved = load(draft).to(self.layers[0].weight)._outputs(batches)
            for name, ours, theirs in zip(("scores", "values"), own, saved, strict=True):
                if ours.shape != theirs.shape or not torch.allclose(ours, theirs, rtol=1e-4, atol=1e-4):
                    raise ValueError(
                        f"{draft}: the file would not give this module's {name}. It holds only the Linear layers of "
                        "`layers`, with a ReLU between them. To play any other network, use rlcard_go.run_bot"
                    )
            draft.replace(target)
        except ValueError as error:
            raise ValueError(str(error).replace(str(draft), os.fspath(path))) from None
        finally:
            draft.unlink(missing_ok=True)

    def _outputs(self, batches: Sequence[Positions]) -> list[torch.Tensor]:
        """Return all the scores and all the values, in evaluation mode."""
        modes = {module: module.training for module in self.modules()}
        self.eval()
        try:
            with torch.no_grad():
                return [torch.cat(parts).float() for parts in zip(*map(self, batches), strict=True)]
        except RuntimeError as error:
            raise ValueError(f"the network cannot play at its table: {error}") from error
        finally:
            for module, training in modes.items():
                module.training = training

    def _file(self) -> bytes:
        table = self.table
        tensors: dict[str, torch.Tensor] = {}
        for i, layer in enumerate(self.layers):
            if not isinstance(layer, torch.nn.Linear) or layer.bias is None:
                raise ValueError(f"a model file holds only Linear layers with a bias, and layer {i} is {layer}")
            tensors |= {f"layers.{i}.weight": layer.weight.T, f"layers.{i}.bias": layer.bias}
        architecture = {
            "inputs": table.observation_size,
            "hidden": [len(layer.bias) for layer in self.layers[:-1]],
            "actions": self._logits,
            "features": table.feature_size,
        }
        metadata = {
            "rlcard_format": "3",
            "game": table.game,
            "options": json.dumps(table.options),
            "encoding": str(table.encoding),
            "algo": self.algo,
            "architecture": json.dumps(architecture),
        }
        metadata |= {name: value for name, value in (("encoder", table.encoder), ("scores", self.scores)) if value}
        tensors = {name: tensor.detach().to("cpu", torch.float32).contiguous() for name, tensor in tensors.items()}
        return bytes(safetensors.torch.save(tensors, metadata))


def load(model: str | os.PathLike[str], game: str | None = None, **options: Option) -> Network:
    """Load a model file, the model of a run's folder, or "pretrained". The table is the model's own by default."""
    with contextlib.closing(Engine()) as engine:
        reply = engine.call("model", model=model, **table_fields(game, options, None))
    tensors = safetensors.torch.load(base64.b64decode(reply["model"]))
    hidden = [len(tensors[f"layers.{i}.bias"]) for i in range(len(tensors) // 2 - 1)]
    network = Network(table_of(reply["spec"]), hidden, reply.get("algo", ""), reply.get("scores"))
    network.load_state_dict({name: tensor.t() for name, tensor in tensors.items()})
    return network


def _random_positions(table: Table) -> list[Positions]:
    """Return about a thousand positions, from all through some games of random moves."""
    options: dict[str, Any] = table.options
    batches = []
    with VectorEnv(table.game, 32, skip_forced=True, encoder=table.encoder, **options) as env:
        env.reset(seed=1)
        for step in range(600):
            if step % 20 == 0:
                batches.append(env.positions())
            env.step(env.random_actions())
    return batches
