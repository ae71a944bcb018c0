// The part of the form that says who sits where. The choices are kept apart from the menus that
// show them, so a change of table loses none, and no other agent ever stands in without a word.

/** @import { Fit, Menu, Order } from "./types.js" */
import { byId, fill, html, typed } from "./dom.js";
import { strengths } from "./labels.js";

/** Agents' ids, or "" for the default. One is that of all the opponents, and a number is that of one player. @type {Record<string, string>} */
let chosen = {};
let person = 0;

/** The label of each agent that has been on the menu. @type {Map<string, string>} */
const labels = new Map();

/** @type {Fit} */
let fit = { problem: "", players: 0, agents: [] };

const ownSeat = () => (person < fit.players ? person : 0);

/** The other players, clockwise from the person's left. */
const others = () => Array.from({ length: Math.max(fit.players - 1, 0) }, (_, i) => (ownSeat() + 1 + i) % fit.players);

/** @param {Menu} menu @param {Partial<Order>} order */
export function chooseSeating(menu, { opponents = [], adviser = "", player = 0 }) {
  person = player;
  chosen = { adviser, opponent: opponents[0] || menu.agents[0].id };
  if (new Set(opponents).size < 2) return;
  chosen.opponent = menu.agents[0].id;
  for (const [i, id] of opponents.entries()) chosen[(player + 1 + i) % (opponents.length + 1)] = id;
}

export const readSeating = () => ({ opponents: others().map((n) => chosen[n] || chosen.opponent), adviser: chosen.adviser, player: ownSeat() });

/** @param {string} id */
const fits = (id) => !id || fit.agents.includes(id);

/** @param {string} id */
const labelOf = (id) => labels.get(id) ?? "That bot";

/** Says which agent that was chosen cannot play here, if any. */
export function seatingProblem() {
  const { opponents, adviser } = readSeating();
  const unfit = [...opponents, adviser].find((id) => !fits(id));
  return unfit ? `“${labelOf(unfit)}” cannot play at this table. Choose another bot` : "";
}

/** @param {Menu} menu @param {Fit} table */
export function showSeating(menu, table) {
  fit = table;
  for (const { id, label } of menu.agents) labels.set(id, label);
  const opponent = listAgents(typed("opponent", HTMLSelectElement), "opponent");
  listAgents(typed("adviser", HTMLSelectElement), "adviser", "the best quick bot");
  const bySeat = html("option", { disabled: true }, "as chosen for each seat");
  const sumUp = () => {
    if (others().some((n) => chosen[n])) opponent.append(bySeat);
    else bySeat.remove();
    opponent.value = bySeat.isConnected ? bySeat.value : chosen.opponent;
  };
  sumUp();
  byId("opponents").oninput = sumUp;
  opponent.oninput = () => {
    chosen = { adviser: chosen.adviser, opponent: opponent.value };
    showSeating(menu, fit);
  };

  /** @param {number} n */
  const name = (n) => menu.names[n % menu.names.length];
  const seats = typed("player", HTMLSelectElement);
  seats.replaceChildren(...Array.from({ length: fit.players }, (_, n) => new Option(n ? `${name(n)}’s` : "dealt first", String(n), false, n === ownSeat())));
  seats.oninput = () => {
    person = Number(seats.value);
    showSeating(menu, fit);
  };
  fill("opponents", ...others().map((n) => html("label", {}, name(n), listAgents(html("select", {}), String(n), "like the others"))));
}

/** Fills a menu with the agents that fit. @param {HTMLSelectElement} select @param {string} role is a key of chosen @param {string} [usual] words the choice of none */
function listAgents(select, role, usual) {
  /** @param {string} id */
  const item = (id) => {
    const note = fits(id) ? strengths[labelOf(id)] : "cannot play here";
    return html("option", { value: id, selected: id === chosen[role], disabled: !fits(id) }, labelOf(id), note && ` (${note})`);
  };
  select.replaceChildren(...[...fit.agents, ...(fits(chosen[role]) ? [] : [chosen[role]])].map(item));
  if (usual) select.prepend(new Option(usual, "", false, !chosen[role]));
  select.oninput = () => {
    chosen[role] = select.value;
  };
  return select;
}
