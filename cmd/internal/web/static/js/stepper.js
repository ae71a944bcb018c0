// Steps through a finished game.

/** @import { Frame, State } from "./types.js" */
import * as api from "./api.js";
import { byId, typed } from "./dom.js";
import { showFrame } from "./motion.js";
import { complain } from "./problem.js";
import { drawScene, tell } from "./table.js";

const slider = typed("position", HTMLInputElement);
const logLength = 50;

/** The game, and those of its frames that have been fetched. @type {{state: State, frames: Frame[]} | undefined} */
let shown;

/** Notes, for a reload, which of a game's events is on the table. @param {State} state @param {number} position */
export const markSeen = ({ id }, position) => sessionStorage.setItem(`seen ${id}`, String(position));

/** @param {State} state */
export function lastSeen({ id }) {
  const seen = sessionStorage.getItem(`seen ${id}`);
  return seen === null ? undefined : Number(seen);
}

/** Offers the steps of a game, from its end; or of none. @param {State} [state] */
export function offerSteps(state) {
  shown = state && { state, frames: [] };
  byId("stepper").hidden = !state;
  slider.max = String(state ? state.events - 1 : 0);
  slider.value = slider.max;
}

/** Resolves to whether the position is shown. @param {number} position @param {boolean} [moving] lets the cards fly */
export async function goTo(position, moving = false) {
  const game = shown;
  if (!game || position < 0 || position >= game.state.events) return false;
  slider.valueAsNumber = position;
  const from = Math.max(position - logLength, 0);
  try {
    if (!game.frames[from] || !game.frames[position]) {
      for (const [i, frame] of (await api.frames(game.state, from)).entries()) game.frames[from + i] = frame;
    }
  } catch (error) {
    complain(error);
    return false;
  }
  if (game !== shown || slider.valueAsNumber !== position) return false;
  if (!game.state.order) markSeen(game.state, position);
  if (moving) void showFrame(game.frames[position]);
  else drawScene(game.frames[position].scene);
  tell(game.frames.slice(from, position + 1).map((frame) => frame.event.text));
  return true;
}

slider.oninput = () => goTo(slider.valueAsNumber);
byId("step-back").onclick = () => goTo(slider.valueAsNumber - 1);
byId("step-on").onclick = () => goTo(slider.valueAsNumber + 1, true);
