// The person's turn: which cards and buttons make which move, and the clock of a race.

/** @import { Ask, Change, Move } from "./types.js" */
import { anyOpen } from "./dialogs.js";
import { all, byId, classes, fill, html, remembered, sentence, spoken } from "./dom.js";

/** With more ways than this to play a rank, the buttons give only the number of cards. */
const spelledOut = 3;

const raceTime = remembered("race-time");

/** What is on offer, and the move that the hint has named. @type {{ask: Ask, play: (change: Change) => void, hinted?: Move}} */
let turn;

/** @type {Animation | undefined} */
let clock;

const cardsInHand = () => /** @type {HTMLButtonElement[]} */ (all("#hand .card"));

/** @param {string} [rank] */
const movesOf = (rank) => turn.ask.moves.filter((move) => move.rank === rank);

/**
 * Offers the moves. A card with one use is played at once, one with several is picked up first, and one with none says why.
 * @param {Ask} ask @param {typeof turn.play} play
 */
export function offer(ask, play) {
  turn = { ask, play };
  for (const card of cardsInHand()) {
    const barred = ask.barred?.[card.dataset.rank ?? ""];
    Object.assign(card, { disabled: false, ariaDisabled: barred ? "true" : null, tabIndex: barred ? -1 : 0 });
    card.onclick = () => (barred ? fill("latest", barred) : choose(card));
  }
  const stock = document.querySelector("#stock");
  if (stock instanceof HTMLButtonElement && ask.moves[0].action === "draw") {
    Object.assign(stock, { disabled: false, onclick: () => play({ action: "draw" }) });
  }
  byId("hand").classList.add("asking");
  pickUp();

  if (ask.race && raceTime.value !== "0" && !anyOpen() && !document.hidden) {
    byId("clock").hidden = false;
    clock = byId("time-left").animate({ scale: ["1 1", "0 1"] }, Number(raceTime.value));
    clock.onfinish = () => play({ late: true });
  }
}

/** @param {HTMLButtonElement} card */
function choose(card) {
  const moves = movesOf(card.dataset.rank);
  if (moves.length === 1) return turn.play({ action: moves[0].action, card: card.dataset.code });
  const putBack = card.classList.contains("picked");
  pickUp(putBack ? undefined : card);
  (putBack ? card : (all("#moves .advised.main")[0] ?? all("#moves button")[0])).focus({ preventScroll: true });
}

/** Lifts the cards of one card's rank and offers their moves, or puts them all back. @param {HTMLElement} [card] */
function pickUp(card) {
  const { rank, code } = card?.dataset ?? {};
  const withCards = turn.ask.moves.filter((move) => move.rank);
  const moves = card ? movesOf(rank) : withCards.length === 1 ? withCards : [];
  for (const other of cardsInHand()) other.classList.toggle("picked", moves.length > 1 && other.dataset.rank === rank);
  const brief = moves.length > spelledOut;
  /** @param {Move} move */
  const button = (move) => {
    const { action, label, count } = move;
    const counted = brief && count !== undefined;
    const className = classes((count !== undefined || turn.ask.moves.length === 1) && "main", counted && "brief", move === turn.hinted && "advised");
    const onclick = () => turn.play({ action, card: code });
    return html("button", { type: "button", value: action, className, ariaLabel: spoken(label), onclick }, counted ? String(count) : label);
  };
  fill("moves", ...[...moves, ...movesOf()].map(button));
  fill("prompt", ...sentence(brief ? "How many of them will you play?" : turn.ask.prompt));
}

/** Lights the cards and the button of a move, and gives that button the focus. @param {string} action */
export function pointAt(action) {
  const move = turn.ask.moves.find((move) => move.action === action);
  const cards = cardsInHand().filter((card) => card.dataset.rank === move?.rank);
  turn.hinted = move;
  pickUp(cards[0]);
  for (const card of cards.slice(0, move?.count)) card.classList.add("advised");
  all("#moves .advised")[0].focus({ preventScroll: true });
}

/** Offers buttons in place of any moves, the first as the main one. @param {Record<string, () => void>} actions by label */
export function offerButtons(actions) {
  fill("moves", ...Object.entries(actions).map(([label, onclick], i) => html("button", { type: "button", className: i ? "" : "main", onclick }, label)));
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
