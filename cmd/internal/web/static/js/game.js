// The game on the table: it shows what the server sends, and sends what the person does.

/** @import { Choice, State } from "./types.js" */
import { hideAdvice, showHint, showReview, showThinking } from "./advice.js";
import * as api from "./api.js";
import { byId, complain, fill, html, typed } from "./dom.js";
import { refocus } from "./keys.js";
import { pace, showFrame } from "./motion.js";
import { goTo, offerSteps } from "./stepper.js";
import { drawScene, tell } from "./table.js";
import { offer, offerButton, pointAt, stopClock, withdraw } from "./turn.js";

/** The latest state. Work begun for an earlier one stops when it finds this changed. @type {State} */
let current;

/** Plays a state's frames, then hands the table to the person. @param {State} state */
export async function show(state) {
  current = state;
  setBusy(true);
  offerSteps();
  byId("game").hidden = false;
  await playFrames(state);
  if (state !== current) return;

  drawScene(state.scene);
  tell(state.log);
  setBusy(false);
  if (state.ask) offer(state.ask, (move) => change("move", move));
  else void conclude(state);
  refocus();
}

/** @param {State} state */
async function playFrames(state) {
  for (const [i, frame] of state.frames.entries()) {
    if (i > 0 && frame.event.kind === "deal") {
      await new Promise((resolve) => {
        offerButton("Next round", () => resolve(undefined));
        refocus();
      });
      withdraw();
    } else if (i > 0 && pace() > 0) {
      await new Promise((resolve) => setTimeout(resolve, pace()));
    }
    if (state !== current) return;
    const landed = showFrame(frame);
    tell(state.log.slice(0, state.log.length - state.frames.length + i + 1));
    await landed;
  }
}

/** @param {boolean} busy */
function setBusy(busy) {
  withdraw();
  hideAdvice();
  byId("felt").ariaBusy = String(busy);
  byId("hint").toggleAttribute("disabled", busy || !current.ask);
  byId("undo").toggleAttribute("disabled", busy || !current.can_undo);
  byId("save").toggleAttribute("disabled", busy);
}

/** @param {"move" | "undo" | "finish"} what @param {{action: string, card?: string}} [move] */
async function change(what, move) {
  const before = current;
  setBusy(true);
  complain();
  const after = await api.change(before, what, move).catch((error) => {
    complain(error);
    return api.game(before.id).catch(() => before); // another page may have moved
  });
  if (before === current) await show(what === "move" && after !== before ? after : { ...after, frames: [] });
}

/** @param {State} state is of a finished game */
async function conclude(state) {
  offerSteps(state);
  if (state.opened) void goTo(0);
  else offerButton("Play again", () => byId("new-game").click());
  showThinking("Review");
  try {
    const review = await api.review(state);
    if (state !== current) return;
    showReview(review, revisit);
  } catch (error) {
    if (state === current) complain(error);
  }
}

/** Sets the table as it was at a choice, and says what was chosen. @param {Choice} choice */
async function revisit({ frame, played, better }) {
  byId("felt").scrollIntoView({ block: "nearest" });
  const verdict = played.loss > played.loss_margin ? ` “${better.label}” was better.` : "";
  if (await goTo(frame)) fill("prompt", `You chose “${played.label}”.${verdict}`);
}

async function hint() {
  const state = current;
  stopClock();
  showThinking("Hint");
  try {
    const answer = await api.hint(state);
    if (state !== current || !state.ask) return;
    const best = state.ask.moves[answer.options.findIndex((option) => option.best)];
    showHint(answer);
    pointAt(best);
    byId("story").textContent = `Hint: ${best.label}.`;
  } catch (error) {
    if (state === current) complain(error);
  }
}

function save() {
  if (!current.ask) html("a", { href: api.recordURL(current), download: "" }).click();
}

byId("hint").onclick = hint;
byId("undo").onclick = () => change("undo");
byId("save").onclick = () => (current.ask ? typed("unfinished", HTMLDialogElement).showModal() : save());
byId("finish").onclick = () => change("finish").then(save);
