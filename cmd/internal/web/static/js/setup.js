// The form for a new game. It asks the server about each table, and offers only what can be played.

/** @import { ListedGame, Menu, Opening, Order, Table, TableOption } from "./types.js" */
import * as api from "./api.js";
import { face, fan } from "./art.js";
import { openDialog } from "./dialogs.js";
import { all, byId, fill, html, typed } from "./dom.js";
import { mayLeave, onTable } from "./game.js";
import { emblems, optionNames } from "./labels.js";
import { explain } from "./problem.js";
import { chooseSeating, readSeating, seatingProblem, showSeating } from "./seating.js";
import { listVariants, tickTogether, wordVariants } from "./variants.js";

/** A random deal's number has at most five digits, so that it is easy to pass on. */
const randomDeals = 100_000;

const form = typed("setup-form", HTMLFormElement);
const deal = typed("deal", HTMLInputElement);

/** @type {Menu} */
let menu;

/** The game that the form shows. @type {ListedGame} */
let listed;

/** Why the server refuses the table, or "". */
let tableProblem = "";

/** Opens the form at a table and its seating, or else at the game on the table, or else as it was left. @param {Table & Partial<Order>} [order] */
export async function openSetup(order) {
  const first = menu === undefined;
  menu = await api.menu();
  order ??= onTable()?.order ?? onTable()?.table;
  if (first) order ??= menu.table;
  if (order) {
    const { game } = order;
    fill("games", ...menu.games.map((other) => gameChoice(other, other.name === game)));
    showOptions(order);
    chooseSeating(menu, order);
  }
  await checkTable();
  openDialog("setup");
  byId("deal-cards").focus({ preventScroll: true });
}

/** Deals the game that the form describes, whenever it is sent. @param {(state: Opening) => void} start */
export function onDeal(start) {
  let dealing = false;
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (dealing) return;
    dealing = true;
    try {
      await checkTable();
      if (problem()) return;
      if (!(await mayLeave())) return typed("setup", HTMLDialogElement).close();
      const state = await api.newGame({ ...readTable(), ...readSeating(), deal: Number(deal.value || Math.floor(Math.random() * randomDeals)) });
      deal.value = "";
      start(state);
    } catch (error) {
      warn(error);
    } finally {
      dealing = false;
    }
  };
}

form.oninput = ({ target }) => {
  if (!(target instanceof HTMLInputElement) || target === deal) return showProblem();
  if (target.name === "game") showOptions({ game: target.value, options: null });
  if (target.type === "checkbox") tickTogether(target);
  checkTable().catch(warn);
};

async function checkTable() {
  const table = readTable();
  if (!badNumber()) {
    const fit = await api.fit(table);
    if (JSON.stringify(table) !== JSON.stringify(readTable())) return; // a later check is on its way
    tableProblem = fit.problem;
    if (!fit.problem) showSeating(menu, fit);
    wordVariants(fit.variants ?? []);
  }
  showProblem();
}

/** Says which number is out of its range, if any is. */
function badNumber() {
  const [input] = /** @type {HTMLInputElement[]} */ (all("#setup input:invalid"));
  return input ? `${input.parentElement?.textContent?.trim()} must be a whole number from ${input.min} to ${input.max}` : "";
}

const problem = () => badNumber() || tableProblem || seatingProblem();

function showProblem() {
  warn(problem());
  byId("deal-cards").toggleAttribute("disabled", Boolean(problem()));
}

/** @param {unknown} error */
function warn(error) {
  byId("setup-problem").hidden = !error;
  fill("setup-problem", explain(error));
}

/** @param {ListedGame} game @param {boolean} checked */
function gameChoice({ name, rules: { title } }, checked) {
  const cards = (emblems[name] ?? []).map(([rank, suit]) => face({ rank, suit, name: rank }));
  const radio = html("input", { type: "radio", name: "game", value: name, ariaLabel: title, checked });
  return html("label", { id: `game-${name}` }, radio, fan(cards), title);
}

/** @param {Table} table */
function showOptions({ game, options }) {
  listed = menu.games.find(({ name }) => name === game) ?? menu.games[0];
  /** An option with no default of its own follows the players, unless it is set. @param {TableOption} option */
  const number = ({ name, help, min = 0, max = 0, default: usual }) => {
    const given = options?.[name];
    const value = String((usual === undefined && given === min ? "" : given) ?? usual ?? "");
    const range = { min: String(min), max: String(max), required: usual !== undefined, placeholder: usual === undefined ? "auto" : "" };
    return html("label", { title: help }, optionNames[name] ?? name, html("input", { type: "number", name, value, ...range }));
  };
  fill("numbers", ...listed.options.filter((option) => !option.choices).map(number));
  listVariants(listed, options);
}

/** @returns {Table} */
function readTable() {
  const fields = new FormData(form);
  /** @type {Table["options"]} */
  const options = {};
  for (const { name, choices } of listed.options) {
    if (choices) options[name] = fields.getAll(name).map(String);
    else if (fields.get(name)) options[name] = Number(fields.get(name));
  }
  return { game: listed.name, options };
}
