"""bot.py with three more rules. Try: rlcard eval --agent "exec:python3 bot2.py 8"."""

import json
import sys

RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
THRIFT = float(sys.argv[1])


def choose(legal: list[str], hand: list[str], others: list[int]) -> str:
    """Play a whole set, given how many cards each of the other players holds."""
    if legal[0].startswith("give:"):  # give a card that is in no set
        return "give:" + min(hand, key=hand.count)
    ranks = [rank for rank in hand if f"{rank}x{hand.count(rank)}" in legal]  # lowest first
    if "pass" in legal:  # follow with few cards: each counts as THRIFT ranks
        ranks.sort(key=lambda rank: RANKS.index(rank) + THRIFT * hand.count(rank))
    elif 1 in others:  # lead what a last card cannot beat
        ranks.sort(key=lambda rank: (hand.count(rank), RANKS.index(rank)), reverse=True)
    return f"{ranks[0]}x{hand.count(ranks[0])}" if ranks else "pass"


for line in sys.stdin:
    request = json.loads(line)
    view = request["view"]
    others = [cards for player, cards in enumerate(view["cards_left"]) if player != request["player"]]
    print(choose(request["legal"], view["hand"], others), flush=True)
