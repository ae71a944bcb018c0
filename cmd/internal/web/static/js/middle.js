// Draws the middle of the table: the points, the ladders, the trick, or an outside game's text.

/** @import { Card, Ladders, Pile, Row, Scene, Sheet } from "./types.js" */
import { face, fan, stack } from "./art.js";
import { classes, html } from "./dom.js";

const shownPlays = 4;

/** @param {Scene} scene */
export function drawMiddle({ text, sheet, ladders, verdict, trick = [] }) {
  if (ladders && trick.length === 0) return verdict ? [drawLadders(ladders)] : [drawLadders(ladders), drawSupply(ladders)];
  if (!text && !sheet) return [drawTrick(trick)];
  return [html("div", { className: "paper" }, text && html("pre", {}, text), sheet && drawSheet(sheet))];
}

/** @param {Sheet} sheet */
function drawSheet({ rounds, rows }) {
  /** @param {Row} row */
  const line = ({ name, points, total, leads }) =>
    html("tr", { className: classes(leads && "leads") }, html("th", { scope: "row" }, name), ...[...points, total].map((text) => html("td", {}, text)));
  const headings = html("tr", {}, ...["Round", ...rounds, "Total"].map((text) => html("th", { scope: "col" }, text)));
  return html("table", { id: "sheet", ariaLabel: "Points by round" }, html("thead", {}, headings), html("tbody", {}, ...rows.map(line)));
}

/** @param {Pile[]} trick */
function drawTrick(trick) {
  const piles = trick.slice(-shownPlays).map((pile) => html("div", { className: "pile" }, fan(pile.cards.map(face)), pile.name));
  return html("div", { className: "trick" }, ...piles, piles.length === 0 && html("div", { className: "place" }));
}

/** @param {Ladders} ladders */
function drawLadders({ rungs, open, heaven }) {
  /** @param {Card[]} built */
  const ladder = (built) =>
    html(
      "div",
      { className: "ladder" },
      ...rungs.map((name, rung) => {
        const label = html("span", { className: classes("label", rung === built.length && "next", name.length > 2 && "long") }, name);
        return html("div", { className: classes("rung", rung === built.length - 1 && "top") }, rung < built.length ? face(built[rung]) : label);
      }),
    );
  const shown = open.length > 0 ? open : [[]];
  const ladders = html("div", { className: classes("ladders", heaven && "heaven", shown.length > 1 && "several") }, ...shown.map(ladder));
  ladders.style.setProperty("--count", String(shown.length));
  return ladders;
}

/** @param {Ladders} ladders */
function drawSupply({ needed, stock }) {
  const pile = html("button", { id: "stock", type: "button", className: "held", disabled: true, ariaLabel: `Draw from ${stock} cards` }, ...stack(stock, 1));
  return html("div", { className: "supply" }, pile, html("p", {}, "Next card: ", html("b", {}, needed.join(", "))));
}
