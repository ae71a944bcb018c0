"""bot.py with three more rules. Try: rlcard eval --agent "exec:python3 bot2.py 8".

A second argument, such as 13, uses only the rules of those numbers.
"""

import json
import sys

RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
THRIFT = float(sys.argv[1])
RULES = sys.argv[2] if len(sys.argv) > 2 else "123"


def choose(legal: list[str], hand: list[str], top: str) -> str:
    """Play a whole set, given the play to beat, which is "" at a lead."""
    if legal[0].startswith("give:"):
        if "3" in RULES:  # give a lone card
            return "give:" + min(hand, key=lambda rank: hand.count(rank) > 1)
        return legal[0]
    ranks = [rank for rank in hand if f"{rank}x{hand.count(rank)}" in legal]  # lowest first
    if "1" in RULES and top.endswith("x1"):  # beat a single card with few: each counts as THRIFT ranks
        ranks.sort(key=lambda rank: RANKS.index(rank) + THRIFT * hand.count(rank))
    if "2" in RULES and not top:  # lead a lone card
        ranks.sort(key=lambda rank: hand.count(rank) > 1)
    return f"{ranks[0]}x{hand.count(ranks[0])}" if ranks else "pass"


for line in sys.stdin:
    request = json.loads(line)
    view = request["view"]
    print(choose(request["legal"], view["hand"], view["top"]["action"] if view["top"] else ""), flush=True)
