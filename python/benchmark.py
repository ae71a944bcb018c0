"""Time the vector environment against `rlcard bench`, in one run. The machine should be otherwise idle."""

import json
import statistics
import subprocess
import sys
import time
from typing import Any

import rlcard_go

TABLES, ROUNDS, SECONDS = 1024, 3, 0.5


def bench() -> float:
    command = [sys.executable, "-m", "rlcard_go", "bench", "--json", "--time", f"{SECONDS}s"]
    return float(json.loads(subprocess.check_output(command))["observed_moves_per_second"])


def vector(features: bool = False, **options: Any) -> float:
    """Count the random legal steps that Python makes in a second."""
    with rlcard_go.VectorEnv("ruler", TABLES, **options) as env:
        env.reset(seed=1)
        start, steps = time.perf_counter(), 0
        while (elapsed := time.perf_counter() - start) < SECONDS:
            env.step(env.random_actions())
            if features:
                env.positions()
            steps += TABLES
        return steps / elapsed


def main() -> None:
    measures = {
        "rlcard bench, observed moves": bench,
        "self-play": vector,
        "self-play, workers=1": lambda: vector(workers=1),
        "self-play, copy=False": lambda: vector(copy=False),
        "self-play, with positions()": lambda: vector(features=True),
        "against greedy, own moves": lambda: vector(against="greedy"),
    }
    rounds = [[measure() for measure in measures.values()] for _ in range(ROUNDS)]
    rates = [statistics.median(column) for column in zip(*rounds, strict=True)]
    for name, rate in zip(measures, rates, strict=True):
        print(f"{name:30} {rate / 1e6:6.2f}M/s   {rate / rates[0]:.2f} of bench")


if __name__ == "__main__":
    main()
