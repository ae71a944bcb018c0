// The server's routes.

/** @import { Frame, Hint, Menu, Metrics, Order, Review, State } from "./types.js" */

/** @param {string} path @param {string} [body] makes it a POST */
async function request(path, body) {
  const response = await fetch(`api/${path}`, body === undefined ? {} : { method: "POST", body }).catch(() => {
    throw new Error("The table is not answering. Is rlcard serve still running?");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** @type {() => Promise<Menu>} */
export const menu = () => request("menu");

/** @type {(order: Order) => Promise<State>} */
export const newGame = (order) => request("games", JSON.stringify(order));

/** @type {(line: string, player: string) => Promise<State>} */
export const openRecord = (line, player) => request(`records?player=${player}`, line);

/** @type {(id: string) => Promise<State>} */
export const game = (id) => request(`games/${encodeURIComponent(id)}`);

/** @type {(state: State, what: "move" | "undo" | "finish", move?: {action: string, card?: string}) => Promise<State>} */
export const change = ({ id, version }, what, move) => request(`games/${id}/${what}`, JSON.stringify({ version, ...move }));

/** @type {(state: State, from: number) => Promise<Frame[]>} */
export const frames = ({ id }, from) => request(`games/${id}/frames?from=${from}`);

/** @type {(state: State) => Promise<Hint>} */
export const hint = ({ id }) => request(`games/${id}/hint`);

/** @type {(state: State) => Promise<Review>} */
export const review = ({ id }) => request(`games/${id}/review`);

/** @type {(state: State) => string} */
export const recordURL = ({ id }) => `api/games/${id}/record`;

/** @type {(run: string) => Promise<Metrics>} */
export const progress = (run) => request(`runs/${run}`);

/** @type {(run: string, update: number) => string} */
export const curveURL = (run, update) => `api/runs/${run}/curve.svg?update=${update}`;
