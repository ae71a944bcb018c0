// Draws a scene. It leaves the cards in hand disabled: turn.js makes them playable.

/** @import { Card, Ladders, Pile, Scene, Seat } from "./types.js" */
import { back, drawFace, face, fan, monkey } from "./art.js";
import { byId, classes, fill, html, sentence } from "./dom.js";

const roomySeats = 3;
const shownPlays = 4;

/** @param {Scene} scene */
export function drawScene(scene) {
  const [own, ...others] = scene.seats.map((seat) => (scene.verdict ? { ...seat, status: seat.winner ? "winner" : undefined } : seat));
  byId("seats").classList.toggle("crowded", others.length > (innerWidth > 1100 ? 2 * roomySeats : roomySeats));
  fill("seats", ...others.map(drawSeat));
  fill("own-seat", drawSeat(own));
  fill("middle", ...(scene.ladders ? drawLadders(scene.ladders) : [scene.text ? html("pre", {}, scene.text) : drawTrick(scene.trick ?? [])]));
  fill("hand", ...scene.hand.map((card) => drawFace(card, html("button", { type: "button", disabled: true }))));
  byId("hand").style.setProperty("--count", String(Math.max(scene.hand.length, 1)));
  fill("heading", html("b", {}, scene.heading), " ", ...sentence(scene.note ? `· ${scene.note}` : ""));
  fill("prompt", scene.verdict);
  byId("prompt").classList.toggle("verdict", Boolean(scene.verdict));
}

/** Tells the latest event, and lists those before it. @param {string[]} log */
export function tell(log) {
  const latest = log.at(-1) ?? "";
  fill("story", ...sentence(latest === byId("prompt").textContent ? (log.at(-2) ?? "") : latest));
  fill("log", ...log.toReversed().map((text) => html("li", {}, ...sentence(text))));
}

/** @param {number} count @param {number} most drawn */
const stack = (count, most) => [
  count > 0 ? fan(Array.from({ length: Math.min(count, most) }, back)) : html("div", { className: "place" }),
  html("span", { className: "count", role: "img", ariaLabel: `${count} cards` }, String(count)),
];

/** @param {Seat} seat */
function drawSeat(seat) {
  const { status, title, score, agent } = seat;
  return html(
    "li",
    { id: `seat-${seat.player}`, className: classes("seat", seat.turn && "turn", seat.winner && "winner", status === "passed" && "passed") },
    html("div", { className: "portrait" }, monkey(seat), seat.cards > 0 && html("div", { className: "held" }, ...stack(seat.cards, 5))),
    html(
      "div",
      { className: "about" },
      html("b", {}, seat.name),
      title && html("small", { className: "title" }, title),
      score && html("small", {}, score),
      agent && html("small", { className: "agent", title: agent }, agent),
    ),
    status && html("span", { className: "status" }, status),
  );
}

/** @param {Pile[]} trick */
function drawTrick(trick) {
  const piles = trick.slice(-shownPlays).map((pile) => html("div", { className: "pile" }, fan(pile.cards.map(face)), pile.name));
  return html("div", { className: "trick" }, ...piles, piles.length === 0 && html("div", { className: "place" }));
}

/** @param {Ladders} ladders */
function drawLadders({ rungs, open, needed, stock, heaven }) {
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
  return [
    ladders,
    html(
      "div",
      { className: "supply" },
      html("button", { id: "stock", type: "button", className: "held", disabled: true, ariaLabel: `Draw from ${stock} cards` }, ...stack(stock, 1)),
      html("p", {}, "Next rung: ", html("b", {}, needed.join(", "))),
    ),
  ];
}
