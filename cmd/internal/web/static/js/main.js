// Joins the parts. The game's id stands in the address, so a reload, or Back, finds the game again.

/** @import { Menu, Opening } from "./types.js" */
import "./repeats.js";
import * as api from "./api.js";
import { closeDialogs, openDialog } from "./dialogs.js";
import { all, byId, fill } from "./dom.js";
import { afterGame, onTable, show, withUnseenFrames } from "./game.js";
import { racing } from "./labels.js";
import { complain } from "./problem.js";
import { onRecord, showSource } from "./records.js";
import { drawRules, nameVariants } from "./rules.js";
import { openRuns } from "./runs.js";
import { onDeal, openSetup } from "./setup.js";
import { stopClock } from "./turn.js";

/** @type {Menu} */
let menu;

/** The id of the last game that was left before its end. */
const leftGame = () => sessionStorage.getItem("left") ?? "";

/** @param {Opening} state */
function start(state) {
  const before = onTable();
  if (before?.ask && before.id !== state.id) sessionStorage.setItem("left", before.id);
  if (leftGame() === state.id) sessionStorage.removeItem("left");
  if (location.hash !== `#${state.id}`) history[before?.ask ? "pushState" : "replaceState"](null, "", `#${state.id}`);

  const { rules } = state;
  complain();
  closeDialogs();
  drawRules([rules]);
  nameVariants(rules);
  fill("title", rules.title);
  fill("deal-number", state.order !== null && `Deal ${state.order.deal}`);
  document.title = `${rules.title} · rlcard`;
  byId("welcome").hidden = true;
  byId("game").hidden = false;
  byId("go-back").hidden = !leftGame();
  byId("race-setting").hidden = !rules.variants.some(({ choice, on }) => on && choice === racing);
  scrollTo(0, 0);
  void show(state);
  void showSource(state, menu.names);
}

async function resume() {
  menu = await api.menu();
  if (!onTable()) drawRules(menu.games.map(({ rules }) => rules));
  byId("go-back").hidden = !leftGame();
  const state = location.hash && (await api.game(location.hash.slice(1)).then(withUnseenFrames).catch(complain));
  if (state) return start(state);
  byId("welcome").hidden = Boolean(onTable());
  if (!location.hash) await openSetup();
}

afterGame["Play again"] = () => openSetup().catch(complain);
afterGame["Same cards"] = () => {
  const order = onTable()?.order;
  if (order) api.newGame(order).then(start, complain);
};

onDeal(start);
onRecord(start);
byId("new-game").onclick = byId("first-game").onclick = afterGame["Play again"];
byId("go-back").onclick = () => location.assign(`#${leftGame()}`);
byId("show-rules").onclick = () => openDialog("rules");
byId("show-keys").onclick = () => openDialog("keys");
byId("show-runs").onclick = openRuns;
for (const button of all("nav button, #save, #show-keys")) button.addEventListener("click", stopClock);
addEventListener("hashchange", () => resume().catch(complain));
resume().catch(complain);
