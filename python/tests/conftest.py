from pathlib import Path

import pytest

from helpers import rlcard


@pytest.fixture(scope="session")
def run(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A short training run, at a table that is not the default, and in the environments' own encoding."""
    folder = tmp_path_factory.mktemp("run")
    table = ["--players", 3, "--rounds", 2, "--encoder", "v1"]
    rlcard("train", *table, "--steps", "40k", "--hidden", "32,16", "--eval-games", 30, "--tensorboard", "--out", folder)
    return folder
