// The server's routes.

/** @import { Change, Fit, Frame, Hint, Menu, Opening, Order, Progress, Review, State, Table } from "./types.js" */
import { complain, saysUnreachable, Unreachable } from "./problem.js";

const retryInterval = 1000;

/** @param {string} path @param {string} [body] makes it a POST */
async function send(path, body) {
  const response = await fetch(`api/${path}`, body === undefined ? {} : { method: "POST", body }).catch(() => {
    throw new Unreachable();
  });
  if (saysUnreachable()) complain();
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

/** @param {string} path @param {string} [body] */
const request = async (path, body) => (await send(path, body)).json();

// The first answer takes the banner down.
setInterval(() => saysUnreachable() && send("menu").catch(() => undefined), retryInterval);

/** @type {() => Promise<Menu>} */
export const menu = () => request("menu");

/** @type {(table: Table) => Promise<Fit>} */
export const fit = (table) => request("tables", JSON.stringify(table));

/** @type {(order: Order) => Promise<Opening>} */
export const newGame = (order) => request("games", JSON.stringify(order));

/** @type {(line: string, player: string) => Promise<Opening>} */
export const openRecord = (line, player) => request(`records?player=${player}`, line);

/** @type {(id: string) => Promise<Opening>} */
export const game = (id) => request(`games/${encodeURIComponent(id)}`);

/** @type {(state: State, what: "move" | "undo" | "finish", change?: Change) => Promise<State>} */
export const change = ({ id, version }, what, change) => request(`games/${id}/${what}`, JSON.stringify({ version, ...change }));

/** @type {(state: State, from: number) => Promise<Frame[]>} */
export const frames = ({ id }, from) => request(`games/${id}/frames?from=${from}`);

/** @type {(state: State) => Promise<Hint>} */
export const hint = ({ id }) => request(`games/${id}/hint`);

/** Each call takes the review about a second further. @type {(state: State) => Promise<Review>} */
export const review = ({ id }) => request(`games/${id}/review`);

/** @type {(state: State) => Promise<Blob>} */
export const record = async ({ id }) => (await send(`games/${id}/record`)).blob();

/** @type {(run: string) => Promise<Progress>} */
export const progress = (run) => request(`runs/${run}`);

/** @type {(run: string, version: string) => string} */
export const curveURL = (run, version) => `api/runs/${run}/curve.svg?version=${version}`;
