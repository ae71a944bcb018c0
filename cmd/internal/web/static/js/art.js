// Pictures of cards and of the players. A card is 100 wide and 140 high.

/** @import { Card, Seat } from "./types.js" */
import { html, spoken, svg } from "./dom.js";

const red = "#c4202e";
const black = "#1d2430";
const gold = "#f2b92c";

/** Each outline fits a square of side 20 around the origin. @type {Record<string, {name: string, ink: string, outline: string}>} */
const suits = {
  S: { name: "spades", ink: black, outline: "M0-10C3-5 9-2 9 3a4.4 4.4 0 0 1-8 2.5Q1.5 9 4 10h-8q2.5-1 3-4.5A4.4 4.4 0 0 1-9 3c0-5 6-8 9-13z" },
  H: { name: "hearts", ink: red, outline: "M0 10C-3 5-9.5 1-9.5-4.5A4.8 4.8 0 0 1 0-5.5a4.8 4.8 0 0 1 9.5 1C9.5 1 3 5 0 10z" },
  D: { name: "diamonds", ink: red, outline: "M0-10.5Q3.5-4.5 8 0 3.5 4.5 0 10.5-3.5 4.5-8 0q4.5-4.5 8-10.5z" },
  C: { name: "clubs", ink: black, outline: "M-2.6-1.8a4.5 4.5 0 1 1 5.2 0A4.5 4.5 0 1 1 1 4q.5 5 3 6h-8q2.5-1 3-6a4.5 4.5 0 1 1-1.6-5.8z" },
};

/** The heights of the pips in the side columns and in the middle one. @type {Record<string, [number[], number[]]>} */
const layouts = {
  2: [[], [32, 108]],
  3: [[], [32, 70, 108]],
  4: [[32, 108], []],
  5: [[32, 108], [70]],
  6: [[32, 70, 108], []],
  7: [[32, 70, 108], [51]],
  8: [[32, 70, 108], [51, 89]],
  9: [[30, 57, 83, 110], [70]],
  10: [[30, 57, 83, 110], [43.5, 96.5]],
};

/** @type {Record<string, string>} */
const hats = {
  J: "M37 52q0-14 15-13l12-7-2 10q4 4 2 10z",
  Q: "M38 51l-3-12 9 5 6-11 6 11 9-5-3 12z",
  K: "M37 51V33l7 8 6-11 6 11 7-8v18z",
};

/** @param {string} d @param {string} fill */
const shape = (d, fill) => svg("path", { d, fill });

/** @param {string} d @param {string} stroke @param {number} width */
const line = (d, stroke, width) => svg("path", { d, stroke, fill: "none", "stroke-width": width, "stroke-linecap": "round" });

/** @param {number} cx @param {number} cy @param {number} r @param {string} fill */
const disc = (cx, cy, r, fill) => svg("circle", { cx, cy, r, fill });

/** @param {Card} card @param {number} x @param {number} y @param {number} scale @param {number} [turn] */
const pip = (card, x, y, scale, turn = 0) =>
  svg("path", { d: suits[card.suit].outline, transform: `translate(${x} ${y}) scale(${scale}) rotate(${turn})` });

/** @param {Card} card */
function corner(card) {
  const named = card.name !== card.rank;
  const squeezed = card.name === "10" ? { textLength: 24, lengthAdjust: "spacingAndGlyphs" } : undefined;
  const place = named ? { x: 5, y: 21, "font-size": 22, "text-anchor": "start" } : { x: 15, y: 26, "font-size": 28, "text-anchor": "middle" };
  return [svg("text", { ...place, ...squeezed }, card.name), pip(card, 15, 40, 0.85)];
}

/** @param {Card} card */
function pips(card) {
  const [sides, middle] = layouts[card.rank];
  /** @type {(x: number) => (y: number) => Node} */
  const at = (x) => (y) => pip(card, x, y, 0.82, y > 70 ? 180 : 0);
  return [...sides.map(at(36)), ...sides.map(at(64)), ...middle.map(at(50))];
}

/** A jack, queen or king; in Jacob's Ladder, a figure with a halo or the sun over a cloud. @param {Card} card */
function court(card) {
  const holy = card.name !== card.rank;
  const frame = svg("rect", { x: 28, y: 27, width: 44, height: 86, rx: 4, fill: holy ? "#d5ecff" : "#fdf0cd", stroke: gold });
  if (holy && card.rank === "K") {
    const rays = line("M50 38v44M32 60h36M36 46l28 28M64 46 36 74", gold, 3);
    return [frame, rays, disc(50, 60, 12, gold), shape("M37 98a7 7 0 0 1 1-14 12 12 0 0 1 23-1 7.5 7.5 0 0 1 2 15z", "white")];
  }
  const hair = { J: "#8a5226", Q: "#c9772a", K: "#b9bec7" }[card.rank] ?? black;
  return [
    frame,
    holy && disc(50, 55, 19, gold),
    shape(card.rank === "Q" ? "M36 56a14 14 0 0 1 28 0l3 26H33z" : "M36 58a14 14 0 0 1 28 0v10H36z", hair),
    shape("M29 112V92q2-16 21-17 19 1 21 17v20z", suits[card.suit].ink === red ? red : "#28508f"),
    line("M39 79l11 10 11-10", gold, 3),
    disc(50, 61, 11.5, "#f8d3ae"),
    card.rank === "K" && shape("M39 64q11 6 22 0-1 15-11 19-10-4-11-19z", hair),
    !holy && shape(hats[card.rank], card.rank === "J" ? "#2e8b57" : gold),
    disc(45.5, 59, 1.4, black),
    disc(54.5, 59, 1.4, black),
    line("M46.5 66q3.5 3 7 0", "#a3352f", 1.4),
    svg("g", { fill: "white" }, pip(card, 50, 101, 0.7)),
  ];
}

/** @param {Card} card */
export const codeOf = (card) => card.rank + card.suit;

/** Draws a card's face on an element. @template {HTMLElement} T @param {Card} card @param {T} element */
export function drawFace(card, element) {
  const { name, ink } = suits[card.suit];
  const body = card.rank === "A" ? [pip(card, 50, 70, 2.3)] : card.rank in layouts ? pips(card) : court(card);
  const farCorner = svg("g", { transform: "rotate(180 50 70)" }, ...corner(card));
  element.append(svg("svg", { viewBox: "0 0 100 140", fill: ink, "aria-hidden": "true" }, ...body, ...corner(card), farCorner));
  element.classList.add("card");
  element.ariaLabel = `${spoken(card.name)} of ${name}`;
  Object.assign(element.dataset, { rank: card.rank, code: codeOf(card) });
  return element;
}

/** @param {Card} card */
export const face = (card) => drawFace(card, html("span", { role: "img" }));

export const back = () => html("span", { className: "card back" });

/** @param {Node[]} cards */
export const fan = (cards) => html("span", { className: "cards" }, ...cards);

/** A pile of cards, face down, with their number. @param {number} count @param {number} most drawn */
export const stack = (count, most) => [
  count > 0 ? fan(Array.from({ length: Math.min(count, most) }, back)) : html("div", { className: "place" }),
  html("span", { className: "count", role: "img", ariaLabel: count === 1 ? "1 card" : `${count} cards` }, String(count)),
];

const furs = ["#a8672f", "#7d8694", "#d88a2b", "#6a4a3a", "#b9503a", "#8e6fae", "#c2a24d"];

/** @type {Record<string, string>} */
const crowns = { Ruler: "#ffd257", "Vice Ruler": "#dfe6ee" };

/** Only a title that was won in this round is worn. @param {Seat} seat */
export function monkey(seat) {
  const fur = furs[seat.player % furs.length];
  const skin = "#fbdcb8";
  const title = seat.former ? "" : (seat.title ?? "");
  const crown = crowns[title];
  return svg(
    "svg",
    { class: "monkey", viewBox: "0 0 60 52", "aria-hidden": "true" },
    ...[8, 52].flatMap((x) => [disc(x, 27, 8, fur), disc(x, 27, 4.5, skin)]),
    disc(30, 28, 22, fur),
    ...[23, 37].map((x) => disc(x, 25, 9, skin)),
    svg("ellipse", { cx: 30, cy: 37, rx: 15, ry: 10.5, fill: skin }),
    ...[24, 36].map((x) => disc(x, 25, 2.5, black)),
    line("M28 32.5h.1M32 32.5h.1M23 38q7 7 14 0", "#6b3b1f", 2),
    crown !== undefined && svg("path", { class: "crown", d: "M18 12 15-5l9 7 6-11 6 11 9-7-3 17z", fill: crown }),
    title === "Peasant" && shape("M6 15q10-4 13-7 3-10 11-10t11 10q3 3 13 7z", "#dcc27a"),
  );
}
