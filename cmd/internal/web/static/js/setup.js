// The form for a new game, built from the server's menu.

/** @import { Menu, Offer, Order, Rules, State, Table, TableOption } from "./types.js" */
import * as api from "./api.js";
import { face, fan } from "./art.js";
import { all, byId, complain, fill, html, typed } from "./dom.js";

const dialog = typed("setup", HTMLDialogElement);
const form = typed("setup-form", HTMLFormElement);
const [opponent, adviser, player] = ["opponent", "adviser", "player"].map((id) => typed(id, HTMLSelectElement));

/** The cards that stand for each game. @type {Record<string, string[]>} */
const emblems = { ruler: ["JC", "QH", "KS"], ladder: ["AH", "2S", "3D"] };

/** @type {Record<string, string>} */
const optionNames = { players: "Players", decks: "Decks", ranks: "Ranks", rounds: "Rounds", hand: "Cards each" };

/** @type {Record<string, [string, string]>} */
export const variantNames = {
  multi: ["LadderS", "several at once"],
  speed: ["Speed", "race to play first"],
  scored: ["Scored", "most ladders wins"],
  down: ["Down the mountain", "from K down to A"],
  "ace-high": ["Ace high", "the ace follows the K"],
  adjustable: ["Adjustable", "play a run of cards"],
  crazy: ["Crazy", "draw until one fits"],
  jacob: ["Jacob's", "the way up to heaven"],
  "old-maid": ["Old Maid", "the last one in loses"],
  "wise-men": ["Three Wise Men", "three kings win"],
  "double-jeopardy": ["Double Jeopardy", "two kings can win"],
};

/** What to expect of each built-in agent. @type {Record<string, string>} */
const strengths = { random: "the easiest", greedy: "easy", heuristic: "good", pretrained: "strong", search: "stronger still", solver: "perfect" };

/** @type {Menu} */
let menu;

/** @type {Rules} */
let rules;

/** Opens the form as it was left, or at a table and an opponent. @param {Table} [table] @param {string} [against] */
export async function openSetup(table, against) {
  const first = menu === undefined;
  menu = await api.menu();
  if (first || table) showTable(table ?? menu.table);
  showAgents(against ?? (first ? menu.opponent : opponent.value));
  complain(undefined, "setup-problem");
  dialog.showModal();
  byId("deal-cards").focus();
}

/** Deals the game that the form describes, whenever it is sent. @param {(state: State) => void} start */
export function onDeal(start) {
  form.onsubmit = async (event) => {
    event.preventDefault();
    try {
      const state = await api.newGame(readOrder());
      dialog.close();
      start(state);
    } catch (error) {
      complain(error, "setup-problem");
    }
  };
}

/** @param {Table} table */
function showTable(table) {
  fill("games", ...menu.games.map((game) => gameChoice(game, game.name === table.game)));
  showOptions(table);
}

/** @param {Rules} game @param {boolean} checked */
function gameChoice({ name, title }, checked) {
  const onchange = () => {
    showOptions({ game: name, options: null });
    showAgents(opponent.value);
  };
  const cards = (emblems[name] ?? []).map(([rank, suit]) => face({ rank, suit, name: rank }));
  const radio = html("input", { type: "radio", name: "game", value: name, ariaLabel: title, checked, onchange });
  return html("label", { id: `game-${name}` }, radio, fan(cards), title);
}

/** @param {Table} table */
function showOptions({ game, options }) {
  rules = menu.games.find(({ name }) => name === game) ?? menu.games[0];
  /** An option with no default of its own follows the players, unless it is set. @param {TableOption} option */
  const number = ({ name, help, min, max, default: usual }) => {
    const given = options?.[name];
    const value = String((usual === undefined && given === min ? "" : given) ?? usual ?? "");
    const input = html("input", { type: "number", name, min: String(min), max: String(max), value, placeholder: "auto" });
    if (name === "players") Object.assign(input, { required: true, oninput: () => showAgents(opponent.value) });
    return html("label", { title: help }, optionNames[name] ?? name, input);
  };
  /** @param {TableOption} option */
  const choices = ({ name, choices = [] }) =>
    choices.map((value) => {
      const [label, meaning] = variantNames[value] ?? [value, ""];
      const given = options?.[name];
      const box = html("input", { type: "checkbox", name, value, checked: Array.isArray(given) && given.includes(value) });
      return html("label", {}, box, html("span", {}, html("b", {}, label), html("small", {}, meaning)));
    });
  fill("numbers", ...(rules.options ?? []).filter((option) => !option.choices).map(number));
  fill("variants", ...(rules.options ?? []).flatMap(choices));
}

const players = () => Math.floor(Number(new FormData(form).get("players") ?? 1));

/** Fills a menu with the agents for this game. @param {HTMLSelectElement} select @param {string} usual @param {string} chosen */
function listAgents(select, usual, chosen) {
  const solvable = rules.name === "ruler" && players() === 2;
  const offers = menu.agents.filter(({ label, run }) => (run ? run.game === rules.name : label !== "solver" || solvable));
  /** @param {Offer} offer */
  const item = ({ id, label, run }) => html("option", { value: id, selected: id === chosen }, label, !run && label in strengths && ` (${strengths[label]})`);
  select.replaceChildren(item({ id: "", label: usual }), ...offers.map(item));
  return select;
}

/** @param {string} against */
function showAgents(against) {
  listAgents(opponent, "the best quick bot", against);
  listAgents(adviser, "the best quick bot", adviser.value);
  showSeats();
}

const seatMenus = () => /** @type {HTMLSelectElement[]} */ (all("#opponents select"));

function showSeats() {
  const most = (rules.options ?? []).find(({ name }) => name === "players")?.max ?? 0;
  const seats = [...Array(Math.max(Math.min(players(), most), 1)).keys()];
  const chosen = seatMenus().map((select) => select.value);
  const own = Number(player.value);
  player.replaceChildren(...seats.map((n) => html("option", { value: String(n), selected: n === own }, n ? `player ${n}` : "dealt first")));
  /** @param {number} n */
  const seatMenu = (n) => html("label", {}, `${n} to your left`, listAgents(html("select", {}), "like the others", chosen[n - 1]));
  fill("opponents", ...seats.slice(1).map(seatMenu));
}

/** @returns {Order} */
function readOrder() {
  const fields = new FormData(form);
  /** @type {Table["options"]} */
  const options = {};
  for (const { name, choices } of (rules.options ?? [])) {
    if (choices) options[name] = fields.getAll(name).map(String);
    else if (fields.get(name)) options[name] = Number(fields.get(name));
  }
  return {
    game: rules.name,
    options,
    opponents: players() > 1 ? seatMenus().map((select) => select.value || opponent.value) : [opponent.value],
    adviser: adviser.value,
    player: Number(player.value),
    deal: Number(typed("deal", HTMLInputElement).value || Math.floor(Math.random() * 1e9)),
  };
}
