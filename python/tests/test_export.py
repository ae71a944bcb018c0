"""The files that rlcard writes, read by the tools that they are for."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
import pytest
from safetensors import safe_open
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from helpers import rlcard
from rlcard_go import Positions, VectorEnv, evaluate


@pytest.fixture(scope="module")
def session(run: Path) -> onnxruntime.InferenceSession:
    path = rlcard("export", run, "--onnx", run / "model.onnx")["onnx"]
    onnx.checker.check_model(path, full_check=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(path, options)


@pytest.fixture(scope="module")
def reference(run: Path) -> tuple[Positions, dict[str, Any]]:
    return vectors_of(run)


def vectors_of(run: Path) -> tuple[Positions, dict[str, Any]]:
    """1,000 positions, and what the Go network makes of them, from its test vectors."""
    exported = rlcard("export", run, "--vectors", run / "vectors.jsonl", "--count", 1000)
    vectors = [json.loads(line) for line in (run / "vectors.jsonl").read_text().splitlines()]
    mask = np.zeros((len(vectors), exported["actions"]), bool)
    features = np.zeros((*mask.shape, exported["feature_size"]), np.float32)
    probabilities = np.zeros(mask.shape)
    for i, vector in enumerate(vectors):
        legal = i, vector["actions"]
        mask[legal], features[legal], probabilities[legal] = True, vector["features"], vector["probabilities"]
    observations = np.array([vector["observation"] for vector in vectors], np.float32)
    positions = Positions(observation=observations, action_mask=mask, action_features=features)
    return positions, {"probabilities": probabilities, "values": [vector["value"] for vector in vectors]}


def test_onnxruntime_matches_the_go_network(session: onnxruntime.InferenceSession, reference: Any) -> None:
    positions, want = reference
    probabilities, values = session.run(["probabilities", "values"], positions)
    assert values.shape == (1000,) and values.std() > 0.01
    np.testing.assert_allclose(probabilities, want["probabilities"], rtol=0, atol=1e-4)
    np.testing.assert_allclose(values, want["values"], rtol=0, atol=1e-4)
    assert not session.run(None, positions | {"action_mask": np.zeros_like(positions["action_mask"])})[0].any()


@pytest.mark.parametrize("flags", ["--net residual", "--net history", "--net history --game ladder", "--algo dmc"])
def test_onnxruntime_matches_each_network_and_kind_of_score(flags: str, tmp_path: Path) -> None:
    rlcard("train", *flags.split(), "--steps", "9k", "--hidden", "24,16", "--eval-games", 0, "--out", tmp_path)
    path = rlcard("export", tmp_path, "--onnx", tmp_path / "model.onnx")["onnx"]
    onnx.checker.check_model(path, full_check=True)
    positions, want = vectors_of(tmp_path)
    probabilities, values = onnxruntime.InferenceSession(path).run(["probabilities", "values"], positions)
    if "dmc" in flags:  # rounding may break a tie between two actions either way
        assert (probabilities == want["probabilities"]).all(1).mean() > 0.99
    else:
        np.testing.assert_allclose(probabilities, want["probabilities"], rtol=0, atol=1e-4)
    np.testing.assert_allclose(values, want["values"], rtol=0, atol=1e-4)


def test_an_exported_model_scores_as_it_does_in_eval(run: Path, session: onnxruntime.InferenceSession) -> None:
    want = rlcard("eval", "--agent", run, "--against", "random", "--games", 30)
    got = evaluate(lambda positions: session.run(None, positions)[0].argmax(1), "random", games=30, players=3, rounds=2)
    assert asdict(got)["score"] == want["score"]


def test_a_graph_of_the_default_encoding_serves_other_tables(tmp_path: Path) -> None:
    rlcard("train", "--steps", "9k", "--hidden", 16, "--eval-games", 0, "--out", tmp_path)
    exported = rlcard("export", tmp_path, "--onnx", tmp_path / "model.onnx")
    onnx.checker.check_model(exported["onnx"], full_check=True)
    graph = onnxruntime.InferenceSession(exported["onnx"])
    assert graph.get_modelmeta().custom_metadata_map["encoder"] == exported["encoder"] == "v3"
    for players, decks in [(4, 1), (9, 2)]:
        table = {"players": players, "decks": decks, "variants": "twos-high", "encoder": exported["encoder"]}
        flags = ["--players", players, "--decks", decks, "--variant", "twos-high"]
        want = rlcard("eval", "--agent", tmp_path, "--against", "random", "--games", 18, *flags)
        got = evaluate(lambda positions: graph.run(None, positions)[0].argmax(1), "random", games=18, **table)
        assert asdict(got)["score"] == want["score"]

    rlcard("simulate", "--agent", tmp_path, "--games", 2, "--record", tmp_path / "games")
    rlcard("export", tmp_path / "games", "--npz", tmp_path / "games.npz", "--encoder", "v3")
    data = np.load(tmp_path / "games.npz")
    probabilities = graph.run(None, {name: data[name] for name in Positions.__annotations__})[0]
    assert (probabilities.max(1) - probabilities[np.arange(len(probabilities)), data["action"]]).max() < 1e-4
    assert json.loads(data["metadata"].item())["encoder"] == "v3"


def test_tensorboard_has_the_score_at_each_table_of_a_mix(tmp_path: Path) -> None:
    rlcard(
        "train", "--mix", "3,4", "--steps", "30k", "--hidden", 8, "--eval-games", 24, "--tensorboard", "--out", tmp_path
    )
    assert_events_match_the_log(events := EventAccumulator(str(tmp_path)), tmp_path)
    assert {"scores/0/mean", "scores/1/high"} < set(events.Tags()["scalars"])


def test_safetensors_opens_a_model(run: Path, reference: Any) -> None:
    positions, want = reference
    with safe_open(run / "model.safetensors", "numpy") as model:
        shape, x = json.loads(model.metadata()["architecture"]), positions["observation"]
        for i in range(len(shape["hidden"]) + 1):
            head = x @ model.get_tensor(f"layers.{i}.weight") + model.get_tensor(f"layers.{i}.bias")
            x = np.maximum(head, 0)
    logits, weights, values = np.split(head, [shape["actions"], -1], axis=1)
    scores = logits + np.einsum("naf,nf->na", positions["action_features"], weights)
    odds = np.exp(scores) * positions["action_mask"]
    np.testing.assert_allclose(odds / odds.sum(1, keepdims=True), want["probabilities"], atol=1e-4)
    np.testing.assert_allclose(values[:, 0], want["values"], atol=1e-4)


def assert_events_match_the_log(events: EventAccumulator, run: Path) -> None:
    want: dict[str, list[tuple[int, float]]] = {}
    for line in map(json.loads, (run / "metrics.jsonl").read_text().splitlines()):
        score = {f"score/{name}": value for name, value in line.pop("score", {}).items()}
        for i, at_table in enumerate(line.pop("scores", [])):
            score |= {f"scores/{i}/{name}": value for name, value in at_table.items()}
        for tag, value in (line | score).items():
            want.setdefault(tag, []).append((line["decisions"], float(np.float32(value))))
    events.Reload()
    assert {tag: [(e.step, e.value) for e in events.Scalars(tag)] for tag in events.Tags()["scalars"]} == want
    assert "score/mean" in want and len(want["update"]) > 2


def test_tensorboard_reads_the_metrics_across_resumes(run: Path, tmp_path: Path) -> None:
    copy = shutil.copytree(run, tmp_path / "run")
    watching = EventAccumulator(str(copy))
    assert_events_match_the_log(watching, copy)
    rlcard("train", "--resume", copy, "--steps", "90k")
    assert_events_match_the_log(watching, copy)
    # As after a crash: the log and the events run past the checkpoint.
    for name in ("checkpoint", "config.json"):
        shutil.copy(run / name, copy)
    rlcard("train", "--resume", copy, "--steps", "60k")
    assert_events_match_the_log(watching, copy)
    assert_events_match_the_log(EventAccumulator(str(copy)), copy)


def test_a_data_set_agrees_with_the_records_and_the_model(
    run: Path, session: onnxruntime.InferenceSession, tmp_path: Path
) -> None:
    rlcard("simulate", "--agent", run, "--games", 5, "--record", tmp_path / "games", "--npz", tmp_path / "games.npz")
    records = [json.loads(line) for line in (tmp_path / "games").read_text().splitlines()]
    data = dict(np.load(tmp_path / "games.npz"))
    with VectorEnv(num_envs=1, against=run) as env:
        names = np.array(env.table.action_names)
    assert json.loads(data["metadata"].item())["options"] == records[0]["options"]

    rows = zip(data["game"], data["move"], data["player"], data["action"], data["action_mask"], strict=True)
    assert [(game, move, player, names[action], set(names[mask])) for game, move, player, action, mask in rows] == [
        (game, i, move["player"], move["action"], set(move["legal"]))
        for game, record in enumerate(records)
        for i, move in enumerate(record["moves"])
        if len(move["legal"]) > 1
    ]
    for game, record in enumerate(records):
        for player, total in enumerate(record["returns"]):
            own = np.flatnonzero((data["game"] == game) & (data["player"] == player))
            assert data["return"][own[0]] == total
            assert (data["return"][own] == data["reward"][own][::-1].cumsum()[::-1]).all()
            assert own[data["done"][own]].tolist() == [own[-1]]
    probabilities = session.run(None, {name: data[name] for name in Positions.__annotations__})[0]
    assert (probabilities.max(1) - probabilities[np.arange(len(probabilities)), data["action"]]).max() < 1e-4
