// Joins the parts. The game's id stands in the address, so a reload finds the game again.

/** @import { Menu, Rules, State } from "./types.js" */
import * as api from "./api.js";
import { all, byId, complain, fill, html, typed } from "./dom.js";
import { show } from "./game.js";
import { onRecord } from "./records.js";
import { openRuns } from "./runs.js";
import { onDeal, openSetup, variantNames } from "./setup.js";
import { stopClock } from "./turn.js";

/** @type {Menu} */
let menu;

/** @param {State} state */
function start(state) {
  const rules = menu.games.filter(({ name }) => name === state.table.game);
  const variants = state.table.options?.variants;
  history.replaceState(null, "", `#${state.id}`);
  complain();
  fill("title", rules[0].title);
  fill("rules-text", ...rules.flatMap(explain));
  document.title = `${rules[0].title} · rlcard`;
  byId("welcome").hidden = byId("source").hidden = true;
  byId("race-setting").hidden = !(Array.isArray(variants) && variants.includes("speed"));
  void show(state);
}

/** An indented paragraph is a table, and the last one is for programs. @param {Rules} rules */
function explain({ title, rules }) {
  const paragraphs = rules.split("\n\n").filter((text) => !text.startsWith("Actions:"));
  return [html("h2", {}, title), ...paragraphs.map((text) => (text.startsWith(" ") ? listVariants(text) : html("p", {}, text)))];
}

/** @param {string} table has a variant's name and its rule on each line */
function listVariants(table) {
  const rows = table.split("\n").map((line) => line.trim().split(/ {2,}/));
  return html("dl", {}, ...rows.flatMap(([name, rule]) => [html("dt", {}, variantNames[name]?.[0] ?? name), html("dd", {}, rule)]));
}

async function resume() {
  menu = await api.menu();
  fill("rules-text", ...menu.games.flatMap(explain));
  const state = location.hash && (await api.game(location.hash.slice(1)).catch(complain));
  if (state) return start(state);
  byId("welcome").hidden = !byId("game").hidden;
  await openSetup();
}

onDeal(start);
onRecord(start);
byId("new-game").onclick = byId("first-game").onclick = () => openSetup().catch(complain);
byId("show-rules").onclick = () => typed("rules", HTMLDialogElement).showModal();
byId("show-runs").onclick = openRuns;
for (const button of all("nav button, #save")) button.addEventListener("click", stopClock);
for (const button of all("[data-close]")) button.addEventListener("click", () => button.closest("dialog")?.close());
addEventListener("hashchange", () => resume().catch(complain));
resume().catch(complain);
