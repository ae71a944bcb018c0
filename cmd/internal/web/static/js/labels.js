// What the form calls the built-in games' options and agents. Anything else goes by its own name.

/** The cards that stand for each game. @type {Record<string, string[]>} */
export const emblems = { ruler: ["JC", "QH", "KS"], ladder: ["AH", "2S", "3D"] };

/** @type {Record<string, string>} */
export const optionNames = { players: "Players", decks: "Decks", ranks: "Ranks", rounds: "Rounds", hand: "Cards each" };

/** The ranks behind the names of Jacob's Ladder. @type {Record<string, string>} */
export const holyRanks = { Jesus: "J", Mary: "Q", God: "K" };

/** The variant that has races, and so a clock. */
export const racing = "speed";

/** What to expect of each agent. @type {Record<string, string>} */
export const strengths = {
  random: "the easiest",
  greedy: "very easy",
  heuristic: "good",
  expert: "very good",
  pretrained: "strong",
  search: "stronger still",
  solver: "perfect",
};
