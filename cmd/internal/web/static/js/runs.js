// Follows a training run for as long as its dialog is open.

/** @import { Metrics, Offer } from "./types.js" */
import * as api from "./api.js";
import { byId, complain, fill, html, signed, typed } from "./dom.js";
import { openSetup } from "./setup.js";

const interval = 2000;

const dialog = typed("runs", HTMLDialogElement);
const select = typed("run", HTMLSelectElement);
const curve = typed("curve", HTMLImageElement);
const amount = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** @type {Offer[]} */
let runs = [];
let timer = 0;

export function openRuns() {
  dialog.showModal();
  void follow();
}

async function follow() {
  try {
    await refresh();
  } catch (error) {
    fill("run-progress", error instanceof Error && error.message);
  }
  clearTimeout(timer);
  if (dialog.open) timer = setTimeout(follow, interval);
}

async function refresh() {
  const found = (await api.menu()).agents.filter((offer) => offer.run);
  if (found.length !== runs.length) {
    const chosen = select.value;
    runs = found;
    select.replaceChildren(...runs.map(({ id, label }) => html("option", { value: id, selected: id === chosen }, label)));
  }
  const run = select.value;
  byId("play-run").toggleAttribute("disabled", !run);
  if (!run) return fill("run-progress", "There are no runs yet. Start one with “rlcard train”, and watch it learn here.");

  const metrics = await api.progress(run);
  if (run !== select.value) return;
  fill("run-progress", describe(metrics));
  const url = api.curveURL(run, metrics.update);
  curve.hidden = metrics.update === 0;
  if (!curve.hidden && curve.getAttribute("src") !== url) curve.src = url;
}

/** @param {Metrics} metrics */
function describe({ progress, decisions, decisions_per_second: speed, score }) {
  const text = `${Math.round(100 * progress)}% done: ${amount.format(decisions)} decisions, at ${amount.format(speed)} a second.`;
  return score ? `${text} Against greedy it scores ${signed(score.mean)} (${signed(score.low)} to ${signed(score.high)}).` : text;
}

select.onchange = follow;
byId("play-run").onclick = () => {
  dialog.close();
  openSetup(runs.find(({ id }) => id === select.value)?.run, select.value).catch(complain);
};
