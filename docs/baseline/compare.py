"""Measure rlcard beside the baseline, on one thread, at the default Ruler table. Run it with `make baseline`.

It takes five to ten minutes. Leave the machine idle meanwhile.
"""

import json
import pathlib
import resource
import shlex
import statistics
import subprocess
import sys
import tempfile
from typing import Any

HERE = pathlib.Path(__file__).parent
RLCARD, BOT = sys.argv[1:]
SPARRING = "exec:" + shlex.join([BOT, str(HERE / "sparring.f16")])
SPARRING_DECISIONS = 24_000_000  # that the baseline trained on, to make that network


def run(*command: object) -> tuple[Any, float]:
    """Return the JSON that a command prints, and the CPU seconds that it took."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.run([str(word) for word in command], stdout=subprocess.PIPE, check=True).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return json.loads(output), after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def baseline(argument: object) -> Any:
    return run(sys.executable, HERE / "ppo.py", argument)[0]


def train(folder: str, steps: int, *flags: object) -> float:
    """Train on one worker, and return the CPU seconds of the whole command."""
    options = ("--out", folder, "--steps", steps, "--workers", 1, "--eval-games", 0, "--json")
    return run(RLCARD, "train", *options, *flags)[1]


def time_to_match(work: str, encoder: str) -> tuple[float, str]:
    """Double the training until a run beats the sparring network beyond doubt, and describe that run."""
    for steps in (500_000 << n for n in range(6)):
        folder = f"{work}/{encoder}-{steps}"
        seconds = train(folder, steps, "--encoder", encoder)
        score = run(RLCARD, "eval", "--agent", folder, "--against", SPARRING, "--games", 4000, "--json")[0]["score"]
        result = f"{encoder}: {steps:,} steps score {score['mean']:+.3f} [{score['low']:+.3f}, {score['high']:+.3f}]"
        print(f"{result} in {seconds:.1f} CPU seconds", file=sys.stderr)
        if score["low"] > 0:
            return seconds, result
    raise SystemExit("no run beat the sparring network")


def row(name: str, ours: float, theirs: float, ratio: float) -> None:
    print(f"{name:<52}{ours:>12,.1f}{theirs:>14,.1f}{ratio:>8.1f}")


def main() -> None:
    turns = [(run(RLCARD, "bench", "--time", "1s", "--json")[0], baseline("engine")) for _ in range(3)]
    their_rate = baseline(1_000_000)["decisions_per_second"]
    with tempfile.TemporaryDirectory() as work:
        our_rate = 1_000_000 / train(f"{work}/wide", 1_000_000, "--hidden", "256,256", "--encoder", "v1")
        matches = {"without": time_to_match(work, "v1"), "with": time_to_match(work, "v3")}

    print(f"{'':<52}{'rlcard':>12}{'baseline':>14}{'ratio':>8}")
    their_seconds = SPARRING_DECISIONS / their_rate
    for belief, (seconds, _) in matches.items():
        row(f"CPU seconds to match sparring, {belief} the belief", seconds, their_seconds, their_seconds / seconds)
    row("thousand decisions a CPU second at 256,256", our_rate / 1e3, their_rate / 1e3, our_rate / their_rate)
    for name, key in (("", "moves_per_second"), (" with observations", "observed_moves_per_second")):
        ours, theirs = (statistics.median(turn[side][key] for turn in turns) / 1e6 for side in (0, 1))
        row("million moves a second" + name, ours, theirs, ours / theirs)
    print("\nAgainst the sparring network:", *(result for _, result in matches.values()), sep="\n  ")
    print("The belief is fitted once, by `make belief`, and that time is not counted here.")
    print(f"The baseline's seconds are that network's {SPARRING_DECISIONS:,} decisions at the rate measured here.")


if __name__ == "__main__":
    main()
