// Draws a scene. It leaves the cards in hand disabled: turn.js makes them playable.

/** @import { Card, Scene, Seat } from "./types.js" */
import { drawFace, monkey, stack } from "./art.js";
import { all, byId, classes, fill, html, sentence, spoken } from "./dom.js";
import { drawMiddle } from "./middle.js";

/** Past these numbers, a small screen and a large one show smaller seats, and stack the cards of a rank. */
const roomy = { seats: [3, 6], cards: [14, 26] };

/** @param {HTMLElement} element @param {number} count @param {number[]} limits */
function markCrowding(element, count, [small, large]) {
  element.classList.toggle("many", count > small);
  element.classList.toggle("crowded", count > large);
}

/** @param {Scene} scene */
export function drawScene(scene) {
  const [own, ...others] = scene.seats;
  markCrowding(byId("seats"), others.length, roomy.seats);
  byId("seats").style.setProperty("--seats", String(others.length));
  fill("seats", ...others.map(drawSeat));
  fill("own-seat", drawSeat(own));
  fill("middle", ...drawMiddle(scene));
  drawHand(scene.hand);
  byId("hand").hidden = Boolean(scene.sheet ?? scene.text ?? scene.verdict);
  byId("note").hidden = byId("hand").hidden;
  byId("banner").hidden = !scene.banner;
  fill("banner", scene.banner);
  fill("round", scene.heading);
  fill("note", ...sentence(scene.note ?? ""));
  fill("prompt", scene.verdict);
  byId("prompt").classList.toggle("verdict", Boolean(scene.verdict));
  for (const seat of all("#seats :is(.turn, .winner)")) byId("seats").scrollTop = seat.offsetTop + (seat.offsetHeight - byId("seats").clientHeight) / 2;
}

/** Tells the latest event, and lists those before it. @param {string[]} log */
export function tell(log) {
  const latest = log.at(-1) ?? "";
  fill("latest", ...sentence(latest === byId("prompt").textContent ? (log.at(-2) ?? "") : latest));
  if (latest === byId("note").textContent) fill("note");
  fill("log", ...log.toReversed().map((text) => html("li", {}, ...sentence(text))));
}

/** The first card of each rank carries their number, for where the rest are stacked under it. @param {Card[]} cards */
function drawHand(cards) {
  const hand = byId("hand");
  const buttons = cards.map((card, i) => {
    const button = drawFace(card, html("button", { type: "button", disabled: true }));
    const copies = cards.filter(({ rank }) => rank === card.rank).length;
    if (cards[i - 1]?.rank === card.rank) button.classList.add("copy");
    else if (copies > 1) {
      button.dataset.copies = `×${copies}`;
      button.ariaLabel += `, one of ${copies} ${spoken(card.name)}s`;
    }
    return button;
  });
  hand.replaceChildren(...buttons);
  markCrowding(hand, cards.length, roomy.cards);
  hand.style.setProperty("--cards", String(Math.max(cards.length, 1)));
  hand.style.setProperty("--ranks", String(new Set(cards.map(({ rank }) => rank)).size || 1));
}

/** Drops the folders from an agent's name, which leave no room for the part that tells it apart. @param {string} agent */
const shortName = (agent) => agent.replace(/[\\/]model\.safetensors$/, "").replace(/^.*[\\/](?=.)/, "");

/** @param {Seat} seat */
function drawSeat(seat) {
  const { status, title, former, score, agent } = seat;
  return html(
    "li",
    { id: `seat-${seat.player}`, className: classes("seat", seat.turn && "turn", status) },
    html("div", { className: "portrait" }, monkey(seat), seat.cards > 0 && html("div", { className: "held" }, ...stack(seat.cards, 5))),
    html(
      "div",
      { className: "about" },
      html("b", {}, seat.name),
      agent && html("small", { className: "agent", title: agent }, shortName(agent)),
      title && !(former && title === "Commoner") && html("small", { className: former ? "former" : "title" }, former ? `was ${title}` : title),
      score && html("small", { className: "score" }, score),
      status !== "finished" && status && html("span", { className: "status" }, status),
    ),
  );
}
