"""The round trip: from a model to PyTorch, and back."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import pytest
import torch
from torch.nn.utils import parametrizations, prune

from helpers import rlcard
from rlcard_go import GymEnv, evaluate
from rlcard_go.torch import Network, load


def score(agent: object, *table: object) -> Any:
    return rlcard("eval", "--agent", agent, "--against", "greedy", "--games", 60, *table)["score"]


@pytest.mark.parametrize(("game", "players"), [("ruler", 3), ("ladder", 4)])
def test_a_loaded_model_plays_as_it_does_in_go(game: str, players: int, tmp_path: Path) -> None:
    network = load("pretrained:v1", game, players=players)
    want = score("pretrained:v1", "--game", game, "--players", players)
    assert asdict(evaluate(network.act, game=game, players=players, games=60).score) == want
    network.save(tmp_path / "same.safetensors")
    assert score(tmp_path / "same.safetensors") == want


def test_pretrained_plays_with_its_own_encoder() -> None:
    network = load("pretrained")
    assert asdict(evaluate(network.act, games=60, encoder=network.table.encoder).score) == score("pretrained")


def test_a_changed_model_serves_the_commands(run: Path, tmp_path: Path) -> None:
    network, path = load(run), tmp_path / "changed.safetensors"
    network.layers.insert(1, torch.nn.Linear(32, 32))
    with GymEnv(against=run) as env:
        env.reset(seed=1)
        scores, values = network(env.positions())
    (scores.logsumexp(1) + values).sum().backward()
    torch.optim.SGD(network.parameters(), 0.1).step()
    network.half().save(path)
    assert all(map(torch.equal, network.float().parameters(), load(path).parameters()))
    assert score(path) == asdict(evaluate(network.act, games=60, **network.table.options).score) != score(run)
    rlcard("train", "--init", path, "--steps", 500, "--eval-games", 0, "--out", tmp_path / "run")
    rlcard("export", path, "--onnx", tmp_path / "model.onnx")
    rlcard("eval", "--agent", f"search:model={path},playouts=32", "--against", "greedy", "--games", 1, "--rounds", 1)


def test_a_file_says_what_its_scores_mean(run: Path, tmp_path: Path) -> None:
    table, path = load(run).table, tmp_path / "model.safetensors"
    Network(table, [8], "dmc").save(path)
    assert load(path).scores == "action_values"
    Network(table, [8], "mine", "mixture").save(path)
    load(path).save(path)
    assert (load(path).algo, load(path).scores) == ("mine", "mixture")


def test_a_new_network_of_encoding_2_plays_at_other_tables(tmp_path: Path) -> None:
    torch.manual_seed(1)
    with GymEnv(encoder="v2") as env:
        network = Network(env.table, hidden=[16])
    network.save(tmp_path / "new.safetensors")
    got = evaluate(network.act, games=60, players=6, variants="president")
    assert asdict(got.score) == score(tmp_path / "new.safetensors", "--players", 6, "--variant", "president")
    assert load(tmp_path / "new.safetensors").table == env.table
    with pytest.raises(ValueError, match="with encoder='v2'"):
        evaluate(network.act, games=4)


def test_pruned_and_normalised_layers_are_saved_as_they_play(run: Path, tmp_path: Path) -> None:
    network, path = load(run), tmp_path / "pruned.safetensors"
    prune.l1_unstructured(network.layers[0], "weight", 0.5)
    parametrizations.weight_norm(network.layers[1])
    network.layers[0].weight_orig.data.neg_()  # as after an optimiser's step, which leaves `weight` stale
    network.save(path)
    assert network.training
    assert score(path) == asdict(evaluate(network.act, games=60, **network.table.options).score) != score(run)


class Squashed(Network):
    def forward(self, positions: Any) -> tuple[torch.Tensor, torch.Tensor]:
        scores, values = super().forward(positions)
        return scores, values.sigmoid()


def test_what_rlcard_could_not_play_is_not_saved(run: Path, tmp_path: Path) -> None:
    path = tmp_path / "model.safetensors"
    path.write_text("older")
    diverged, misshapen, foreign = load(run), load(run), load(run)
    diverged.layers[0].bias.data[0] = torch.nan
    misshapen.layers[0] = torch.nn.Linear(5, 32)
    foreign.layers.insert(1, torch.nn.LayerNorm(32))
    hooked, squashed = load(run), Squashed(load(run).table)
    hooked.layers[0].register_forward_hook(lambda _layer, _inputs, x: torch.nn.functional.layer_norm(x, [32]))
    for network, message in [
        (diverged, "NaN"),
        (misshapen, "cannot play at its table"),
        (foreign, "only Linear"),
        (hooked, "model.safetensors: the file would not give this module's scores"),
        (squashed, "this module's values"),
    ]:
        with pytest.raises(ValueError, match=message):
            network.save(path)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "older"
    with pytest.raises(ValueError, match="there is no model"):
        load(tmp_path / "missing")


def test_another_network_is_refused_by_its_operations(tmp_path: Path) -> None:
    rlcard("train", "--net", "residual", "--steps", 500, "--hidden", 8, "--eval-games", 0, "--out", tmp_path)
    with pytest.raises(ValueError, match="LayerNorm"):
        load(tmp_path)


def test_the_history_that_a_network_reads_can_be_asked_for() -> None:
    plain, windowed = GymEnv(encoder="v1"), GymEnv(encoder="history:moves=4,base=v1")
    with plain, windowed:
        table = plain.table
        assert windowed.table.observation_size == table.observation_size + 4 * (4 + len(table.action_names) + 1)
