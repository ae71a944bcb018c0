// What the form calls the built-in games' options and agents. Anything else goes by its own name.

/** The cards that stand for each game. @type {Record<string, string[]>} */
export const emblems = { ruler: ["JC", "QH", "KS"], ladder: ["AH", "2S", "3D"] };

/** @type {Record<string, string>} */
export const optionNames = { players: "Players", decks: "Decks", ranks: "Ranks", rounds: "Rounds", hand: "Cards each" };

/** Each variant's name, its meaning, and any variant that it cannot be played with. @type {Record<string, [string, string, string?]>} */
export const variants = {
  "twos-high": ["Twos high", "a 2 beats an ace"],
  "same-size": ["Same size", "only a pair beats a pair"],
  "top-clears": ["Top clears", "the best card ends the trick"],
  "equal-skips": ["Equal skips", "a match skips a player"],
  "re-enter": ["Re-enter", "play again after a pass"],
  revolution: ["Revolution", "four cards make low beat high"],

  multi: ["LadderS", "several at once"],
  speed: ["Speed", "race to play first"],
  scored: ["Scored", "most ladders wins", "old-maid"],
  down: ["Down the mountain", "from K down to A"],
  "ace-high": ["Ace high", "the ace follows the K"],
  adjustable: ["Adjustable", "play a run of cards"],
  crazy: ["Crazy", "draw until one fits"],
  jacob: ["Jacob's", "the way up to heaven"],
  "old-maid": ["Old Maid", "the last one in loses", "scored"],
  "wise-men": ["Three Wise Men", "three kings win"],
  "double-jeopardy": ["Double Jeopardy", "two kings can win"],
};

/** What to expect of each agent. @type {Record<string, string>} */
export const strengths = {
  random: "the easiest",
  greedy: "easy",
  heuristic: "good",
  expert: "very good",
  pretrained: "strong",
  search: "stronger still",
  solver: "perfect",
};
