"""A Ruler bot that never splits a set. Try: rlcard eval --agent "exec:python3 bot.py"."""

import json
import sys


def choose(legal: list[str], hand: list[str]) -> str:
    """Play the lowest whole set that is legal. Failing that, pass, or give the lowest card."""
    for rank in hand:  # lowest first
        whole_set = f"{rank}x{hand.count(rank)}"
        if whole_set in legal:
            return whole_set
    return legal[0]


for line in sys.stdin:
    request = json.loads(line)
    print(choose(request["legal"], request["view"]["hand"]), flush=True)
