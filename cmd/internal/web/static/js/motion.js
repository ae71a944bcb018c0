// Shows a frame so that the eye can follow its cards from one place to the other.

/** @import { Card, Frame } from "./types.js" */
import { back, codeOf } from "./art.js";
import { all, byId, remembered } from "./dom.js";
import { drawScene } from "./table.js";

const paceMenu = remembered("pace");
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** The time that a bot takes over a move, in milliseconds. */
export const pace = () => Number(paceMenu.value);

/** Draws the frame, and resolves once its cards have landed. @param {Frame} frame */
export async function showFrame({ event, scene }) {
  const timing = { duration: stillness.matches ? 0 : Math.min(pace() / 2, 450), easing: "ease-out" };
  if (timing.duration === 0) return drawScene(scene);

  const own = scene.seats[0].player;
  const cards = event.cards ?? [];
  const inHand = event.player === own && event.kind !== "draw" ? find("#hand", cards).map(centre) : [];
  drawScene(scene);

  /** @type {Animation[]} */
  let flights = [];
  if (event.kind === "deal") {
    const from = centre(byId("middle"));
    flights = all("#hand .card").map((card) => fly(card, from, timing));
  } else if (event.kind === "play" || event.kind === "draw" || event.kind === "give") {
    const from = centre(byId(event.kind === "draw" ? "stock" : `seat-${event.player}`));
    const receiver = event.kind === "give" ? event.to : event.player;
    if (event.kind === "play" || receiver === own) {
      flights = find(event.kind === "play" ? "#middle" : "#hand", cards).map((card, i) => fly(card, inHand[i] ?? from, timing));
    } else {
      flights = [flyFaceDown(inHand[0] ?? from, centre(byId(`seat-${receiver}`)), timing)];
    }
  }
  await Promise.allSettled(flights.map((flight) => flight.finished));
}

/** Finds the last element of each card within a part of the table. @param {string} part @param {Card[]} cards */
function find(part, cards) {
  const elements = all(`${part} .card`).filter((card) => card.offsetParent).reverse();
  return cards.flatMap((card) => {
    const at = elements.findIndex((element) => element.dataset.code === codeOf(card));
    return at < 0 ? [] : elements.splice(at, 1);
  });
}

/** @param {Element} element */
function centre(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return new DOMPoint(x + width / 2, y + height / 2);
}

/** Brings an element to where it already is. @param {HTMLElement} element @param {DOMPoint} from @param {KeyframeAnimationOptions} timing */
function fly(element, from, timing) {
  const to = centre(element);
  return element.animate({ translate: [`${from.x - to.x}px ${from.y - to.y}px`, "0 0"], scale: [0.7, 1] }, timing);
}

/** @param {DOMPoint} from @param {DOMPoint} to @param {KeyframeAnimationOptions} timing */
function flyFaceDown(from, to, timing) {
  const card = back();
  card.classList.add("flying");
  document.body.append(card);
  Object.assign(card.style, { left: `${to.x - card.offsetWidth / 2}px`, top: `${to.y - card.offsetHeight / 2}px` });
  const flight = fly(card, from, timing);
  flight.onfinish = () => card.remove();
  return flight;
}
