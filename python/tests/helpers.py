import json
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np

import rlcard_go


def rlcard(*args: object) -> Any:
    """Run a command of the binary that the package uses, and return its JSON."""
    return json.loads(subprocess.check_output([sys.executable, "-m", "rlcard_go", *map(str, args), "--json"]))


def bot(folder: Path, source: str) -> str:
    """Return the agent that runs a Python script."""
    script = folder / "a bot.py"
    script.write_text(source)
    return "exec:" + shlex.join([sys.executable, str(script)])


def first_legal(positions: rlcard_go.Positions) -> np.ndarray:
    return positions["action_mask"].argmax(1)
