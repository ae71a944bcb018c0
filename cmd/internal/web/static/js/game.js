// The game on the table: it shows what the server sends, and sends what the person does.

/** @import { Change, Choice, Opening, State } from "./types.js" */
import { hideAdvice, showFailure, showHint, showReview, showThinking } from "./advice.js";
import * as api from "./api.js";
import { confirmed } from "./dialogs.js";
import { byId, fill, html } from "./dom.js";
import { refocus } from "./keys.js";
import { pace, showFrame } from "./motion.js";
import { complain, explain } from "./problem.js";
import { goTo, lastSeen, markSeen, offerSteps } from "./stepper.js";
import { drawScene, tell } from "./table.js";
import { offer, offerButtons, pointAt, stopClock, withdraw } from "./turn.js";

/** The latest state. Work begun for an earlier one stops when it finds this changed. @type {State} */
let current;

/** @returns {State | undefined} */
export const onTable = () => current;

/** Resolves to whether another game may take the table. */
export const mayLeave = async () => !current?.ask || confirmed("leaving");

/** The buttons that are offered after a game, by label. @type {Record<string, () => void>} */
export const afterGame = {};

/** Plays a state's frames, then hands the table to the person. @param {State} state */
export async function show(state) {
  current = state;
  setBusy(true);
  offerSteps(state.order ? undefined : state);
  if (state.order) await playFrames(state);
  else await goTo(lastSeen(state) ?? 0);
  if (state !== current) return;

  setBusy(false);
  if (state.ask) offer(state.ask, (move) => change("move", move));
  else if (state.order) {
    offerSteps(state);
    offerButtons(afterGame);
  }
  refocus();
  if (!state.ask) void review();
}

/** Adds the frames that the person had not yet seen when the page was left. @param {Opening} state */
export async function withUnseenFrames(state) {
  const seen = lastSeen(state) ?? state.events;
  if (!state.order || seen >= state.events - 1) return state;
  return { ...state, frames: await api.frames(state, Math.max(seen, state.events - state.log.length)) };
}

/** @param {State} state */
async function playFrames(state) {
  for (const [i, frame] of state.frames.entries()) {
    if (i > 0 && frame.event.kind === "deal") {
      await new Promise((resolve) => {
        byId("moves").ariaBusy = "false";
        offerButtons({ "Next round": () => resolve(undefined) });
        refocus();
      });
      setBusy(true);
    } else if (i > 0 && pace() > 0) {
      await new Promise((resolve) => setTimeout(resolve, pace()));
    }
    if (state !== current) return;
    const landed = showFrame(frame);
    const later = state.frames.length - 1 - i;
    tell(state.log.slice(0, state.log.length - later));
    markSeen(state, state.events - 1 - later);
    await landed;
    if (state !== current) return;
  }
  drawScene(state.scene);
  tell(state.log);
  markSeen(state, state.events - 1);
}

/** Only the moves are marked as busy: a screen reader would keep silent about anything else that was. @param {boolean} busy */
function setBusy(busy) {
  withdraw();
  hideAdvice();
  byId("moves").ariaBusy = String(busy);
  byId("hint").toggleAttribute("disabled", busy || !current.ask);
  byId("undo").toggleAttribute("disabled", busy || !current.can_undo);
  byId("save").toggleAttribute("disabled", busy);
}

/** @param {"move" | "undo" | "finish"} what @param {Change} [move] */
async function change(what, move) {
  const before = current;
  setBusy(true);
  complain();
  let after = await api.change(before, what, move).catch(complain);
  const failed = !after;
  after ??= await api.game(before.id).catch(() => before); // another page may have moved
  if (before !== current) return;
  await show(what === "move" && !failed ? after : { ...after, frames: [] });
  if (failed) stopClock();
}

/** Shows the review of a finished game as it comes. */
async function review() {
  const state = current;
  showThinking("Review");
  try {
    for (let left = 1; left > 0; ) {
      const answer = await api.review(state);
      if (state !== current) return;
      showReview(answer, Number(state.table.options?.rounds) > 1, revisit);
      left = answer.left;
    }
  } catch (error) {
    if (state === current) showFailure("Review", error, review);
  }
}

/** Sets the table as it was at a choice, and says what was chosen. @param {Choice} choice */
async function revisit({ frame, remark }) {
  byId("felt").scrollIntoView({ block: "nearest" });
  if (await goTo(frame)) fill("prompt", remark);
}

async function hint() {
  const state = current;
  const wanted = () => state === current && byId("moves").ariaBusy === "false";
  stopClock();
  byId("hint").focus({ preventScroll: true }); // so that Enter plays no card meanwhile
  showThinking("Hint");
  fill("latest", "Thinking…");
  try {
    const answer = await api.hint(state);
    const best = answer.options.find((option) => option.best);
    if (!wanted() || !best) return;
    showHint(answer);
    pointAt(best.action);
    fill("latest", `Hint: ${best.label}.`);
  } catch (error) {
    if (!wanted()) return;
    showFailure("Hint", error, hint);
    fill("latest", "The hint did not come.");
  }
}

async function save() {
  if (current.ask && (await confirmed("unfinished"))) await change("finish");
  if (current.ask) return;
  try {
    const href = URL.createObjectURL(await api.record(current));
    html("a", { href, download: `${current.table.game}-game.jsonl` }).click();
  } catch (cause) {
    complain(new Error(`The game was not saved. ${explain(cause)}`, { cause }));
  }
}

byId("hint").onclick = hint;
byId("undo").onclick = () => change("undo");
byId("save").onclick = save;
