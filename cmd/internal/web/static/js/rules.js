// Draws the rules from their plain text. In it, an indented paragraph is a table of two columns,
// one short line with no full stop is a heading, and the paragraph of actions is for programs.

/** @import { Rules } from "./types.js" */
import { face, fan } from "./art.js";
import { fill, html, sentence } from "./dom.js";

/** @type {Record<string, string>} */
const suitLetters = { "♠": "S", "♥": "H", "♦": "D", "♣": "C" };

/** @param {Rules[]} games */
export function drawRules(games) {
  /** @param {Rules} game */
  const paragraphs = ({ rules }) => rules.split("\n\n").filter((text) => !text.startsWith("Actions:"));
  fill("rules-text", ...games.flatMap((game) => [html("h2", {}, game.title), ...paragraphs(game).map(paragraph)]));
}

/** @param {string} text */
function paragraph(text) {
  if (/^[\w ']+$/.test(text)) return html("h3", {}, text);
  if (!text.startsWith(" ")) return html("p", {}, ...sentence(text));
  const rows = text.trimEnd().split("\n").map((line) => line.trim().split(/ {2,}/));
  return html("dl", {}, ...rows.flatMap(([term, meaning]) => [html("dt", {}, picture(term)), html("dd", {}, meaning)]));
}

/** Draws a list of cards, and leaves any other words as they are. @param {string} term */
function picture(term) {
  const cards = term.split(" ").map((word) => ({ rank: word.slice(0, -1), name: word.slice(0, -1), suit: suitLetters[word.slice(-1)] }));
  return cards.every((card) => card.suit && /^([2-9JQKA]|10)$/.test(card.rank)) ? fan(cards.map(face)) : term;
}
