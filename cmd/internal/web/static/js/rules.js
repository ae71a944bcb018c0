// Draws the rules from their plain text. In it, an indented paragraph is a table of two columns,
// and one short line with no full stop is a heading.

/** @import { Rulebook } from "./types.js" */
import { face, fan } from "./art.js";
import { fill, html, sentence } from "./dom.js";
import { holyRanks } from "./labels.js";

/** @type {Record<string, string>} */
const suitLetters = { "♠": "S", "♥": "H", "♦": "D", "♣": "C" };

/** @param {Rulebook[]} books */
export function drawRules(books) {
  fill("rules-text", ...books.flatMap(({ title, text }) => [html("h2", {}, title), ...text.split("\n\n").map(paragraph)]));
}

/** Names the variants that are in force, on the table. @param {Rulebook} book */
export function nameVariants({ heading, variants }) {
  const names = variants.filter(({ on }) => on).map(({ name }) => name);
  fill("in-force", names.length > 0 && `${heading}: ${names.join(", ")}`);
}

/** @param {string} text */
function paragraph(text) {
  if (/^[\w ']+$/.test(text)) return html("h3", {}, text);
  if (!text.startsWith(" ")) return html("p", {}, ...sentence(text.replaceAll("\n", " ")));
  const rows = text.trimEnd().split("\n").map((line) => line.trim().split(/ {2,}/));
  return html("dl", {}, ...rows.flatMap(([term, meaning]) => [html("dt", {}, picture(term)), html("dd", {}, meaning)]));
}

/** Draws a list of cards, and leaves any other words as they are. @param {string} term */
function picture(term) {
  const names = term.split(" ").map((word) => ({ name: word.slice(0, -1), suit: suitLetters[word.slice(-1)] }));
  const cards = names.map((card) => ({ ...card, rank: holyRanks[card.name] ?? card.name }));
  return cards.every((card) => card.suit && /^([2-9JQKA]|10)$/.test(card.rank)) ? fan(cards.map(face)) : term;
}
