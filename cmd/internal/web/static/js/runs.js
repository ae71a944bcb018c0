// Follows a training run for as long as its dialog is open.

/** @import { Interval, Offer, Progress } from "./types.js" */
import * as api from "./api.js";
import { openDialog } from "./dialogs.js";
import { byId, fill, html, signed, typed } from "./dom.js";
import { complain, explain } from "./problem.js";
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
  openDialog("runs");
  void follow();
}

async function follow() {
  await refresh().catch((error) => showNoRun(explain(error)));
  clearTimeout(timer);
  if (dialog.open) timer = setTimeout(follow, interval);
}

/** @param {string} why */
function showNoRun(why) {
  fill("run-progress", why);
  curve.hidden = true;
  byId("play-run").toggleAttribute("disabled", true);
}

/** Brings the menu up to date. It is left alone if the runs are the same, since it may be open. */
async function listRuns() {
  runs = (await api.menu()).agents.filter((offer) => offer.run);
  const chosen = select.value;
  if (runs.length === select.length && [...select.options].every(({ value }) => runs.some(({ id }) => id === value))) return;
  select.replaceChildren(...runs.map(({ id, label }) => new Option(label, id, false, id === chosen)));
}

async function refresh() {
  await listRuns();
  const run = select.value;
  if (!run) return showNoRun("There are no runs yet. Start one with “rlcard train”, and watch it learn here.");

  const progress = await api.progress(run);
  if (run !== select.value) return;
  fill("run-progress", html("b", {}, describeState(progress)), " ", describeScore(progress));
  byId("play-run").toggleAttribute("disabled", false);
  const url = api.curveURL(run, progress.curve);
  curve.hidden = progress.update === 0;
  if (!curve.hidden && curve.getAttribute("src") !== url) curve.src = url;
}

/** @param {Progress} progress */
function describeState({ state, progress, decisions, decisions_per_second: speed }) {
  const [percent, work] = [`${Math.floor(100 * progress)}%`, `${amount.format(decisions)} decisions`];
  if (state === "training") return `Training, ${percent} done: ${work}, at ${amount.format(speed)} a second.`;
  return state === "finished" ? `Finished, after ${work}.` : `Stopped at ${percent}, after ${work}.`;
}

/** @param {Progress} progress */
function describeScore({ against, score, result }) {
  /** @param {Interval} score */
  const figures = ({ mean, low, high }) => `${signed(mean, 3)} (${signed(low, 3)} to ${signed(high, 3)})`;
  if (result) return `Its result against ${result.against} is ${figures(result.score)}.`;
  return score ? `In its latest quick test against ${against} it scored ${figures(score)}.` : "";
}

select.onchange = follow;
byId("play-run").onclick = async () => {
  const id = select.value;
  try {
    await listRuns();
    const table = runs.find((run) => run.id === id)?.run;
    if (!table) return showNoRun("That run is no longer there.");
    dialog.close();
    await openSetup({ ...table, opponents: [id] });
  } catch (error) {
    dialog.close();
    complain(error);
  }
};
