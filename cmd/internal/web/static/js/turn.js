// The person's turn: which cards and buttons make which move, and the clock of a race.

/** @import { Ask, Move } from "./types.js" */
import { all, byId, fill, html, remembered, sentence } from "./dom.js";

const raceTime = remembered("race-time");

/** @type {Animation | undefined} */
let clock;

const cardsInHand = () => /** @type {HTMLButtonElement[]} */ (all("#hand .card"));

/**
 * Offers the moves. A card with one use is played at once; one with several is picked up first.
 * @param {Ask} ask @param {(move: {action: string, card?: string}) => void} play
 */
export function offer(ask, play) {
  const cardless = ask.moves.filter((move) => !move.rank);
  /** @param {Move[]} moves @param {string} [card] */
  const showButtons = (moves, card) => {
    const buttons = [...moves, ...cardless].map(({ action, label, rank }) => {
      const main = rank !== undefined || ask.moves.length === 1;
      return html("button", { type: "button", value: action, className: main ? "main" : "", onclick: () => play({ action, card }) }, label);
    });
    fill("moves", ...buttons);
  };

  for (const card of cardsInHand()) {
    const { rank, code } = card.dataset;
    const moves = ask.moves.filter((move) => move.rank === rank);
    card.disabled = moves.length === 0;
    card.onclick = () => {
      if (moves.length === 1) return play({ action: moves[0].action, card: code });
      for (const other of cardsInHand()) other.classList.toggle("picked", other.dataset.rank === rank);
      showButtons(moves, code);
      all("#moves button")[0].focus({ preventScroll: true });
    };
  }
  const stock = document.querySelector("#stock");
  if (stock instanceof HTMLButtonElement && ask.moves[0].action === "draw") {
    Object.assign(stock, { disabled: false, onclick: () => play({ action: "draw" }) });
  }
  byId("hand").classList.add("asking");
  fill("prompt", ...sentence(ask.prompt));
  const withCards = ask.moves.filter((move) => move.rank);
  showButtons(withCards.length === 1 ? withCards : []);

  if (ask.race && raceTime.value !== "0") {
    byId("clock").hidden = false;
    clock = byId("sand").animate({ scale: ["1 1", "0 1"] }, Number(raceTime.value));
    clock.onfinish = () => play({ action: "pass" });
  }
}

/** Offers one button in place of any moves. @param {string} label @param {() => void} onclick */
export function offerButton(label, onclick) {
  fill("moves", html("button", { type: "button", className: "main", onclick }, label));
}

/** Takes back whatever was offered. */
export function withdraw() {
  stopClock();
  fill("moves");
  byId("hand").classList.remove("asking");
  for (const button of all("#hand .card, #stock")) button.toggleAttribute("disabled", true);
}

/** Lets the present race wait for as long as the person needs. */
export function stopClock() {
  clock?.cancel();
  byId("clock").hidden = true;
}

/** Lights the cards or the button of a move. @param {Move} move */
export function pointAt(move) {
  const cards = cardsInHand().filter((card) => card.dataset.rank === move.rank);
  for (const element of [...cards.slice(0, move.count), ...all(`#moves [value="${CSS.escape(move.action)}"]`)]) element.classList.add("advised");
}
