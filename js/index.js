// The package's interface, which types.d.ts describes. The rules and the agents are all in the WebAssembly module.

/** @import * as api from "./types.js" */
/** @import { Call } from "./engine.js" */
import { start } from "./engine.js";
import { read, readNow } from "./files.js";
import { models } from "./models.js";

/** @typedef {{ call: Call, builtIn: (file: string) => Uint8Array }} Engine */

let lastId = 0;

/** @type {typeof api.load} */
export async function load({ tables = [{}], baseURL, ...others } = {}) {
  refuse(others, "load takes tables and baseURL");
  const base = baseURL && new URL(String(baseURL).replace(/\/?$/, "/"), globalThis.location?.href ?? import.meta.url);
  const module = base ? new URL("rlcard.wasm", base) : new URL("./rlcard.wasm", import.meta.url);
  /** @param {string} file */
  const model = (file) => (base ? new URL(`models/${file}`, base) : models[file]);

  const call = await start(await read(module));
  /** @type {Map<string, Uint8Array>} */
  const files = new Map();
  for (const { game = "ruler", options } of tables) {
    const missing = () => missingFile(call, { game, options }, files);
    for (let file = missing(); file; file = missing()) files.set(file, await read(model(file)));
  }
  /** @type {Engine} */
  const engine = {
    call,
    builtIn(file) {
      const data = files.get(file) ?? readNow(model(file));
      files.set(file, data);
      return data;
    },
  };
  return {
    newGame: (setup) => newGame(engine, setup),
    agent: (name, options) => newAgent(engine, name, { seed: 1, ...options }),
  };
}

/**
 * Tries to seat `pretrained` at a table, and returns the name of a file that it lacked, if any.
 * @param {Call} call @param {api.Table} table @param {Map<string, Uint8Array>} files
 */
function missingFile(call, table, files) {
  let missing = "";
  try {
    call({ op: "seat", name: "pretrained", table }, (file) => {
      missing = files.has(file) ? "" : file;
      return files.get(file) ?? "";
    });
  } catch (error) {
    if (!missing) throw error;
  }
  return missing;
}

/** @param {Engine} engine @param {Parameters<api.Rlcard["newGame"]>[0]} setup @returns {api.Game} */
function newGame(engine, { game = "ruler", options = {}, seed = Math.floor(Math.random() * 2 ** 53), ...others } = {}) {
  refuse(others, "newGame takes game, options and seed, as in { options: { players: 5 } }");
  const id = ++lastId;
  /** @type {api.Table & { seed: number, moves: string[] }} */
  const saved = { game: text("game", game), options, seed: whole("seed", seed), moves: [] };
  /** @param {object} fields */
  const call = (fields) => engine.call({ ...fields, id }, () => JSON.stringify(saved));
  let state = call({ op: "state" });
  Object.assign(saved, structuredClone(state.table)); // the app may change its own options later
  return {
    seed,
    table: state.table,
    get over() {
      return state.player < 0;
    },
    get player() {
      return state.player;
    },
    get returns() {
      return state.returns;
    },
    request: () => call({ op: "request" }),
    view: (player) => call({ op: "view", player: whole("player", player) }),
    step(action) {
      const { state: next, ...step } = call({ op: "step", action: text("an action", action) });
      state = next;
      saved.moves.push(step.action);
      return step;
    },
    agent: (name, settings) => newAgent(engine, name, { seed, ...settings }, { game, options: saved.options }),
    record: (agents) => call({ op: "record", agents }),
  };
}

/**
 * @param {Engine} engine @param {string | api.Model} given @param {api.AgentOptions} options
 * @param {api.Table} [table] where it must be able to play
 * @returns {api.Agent}
 */
function newAgent(engine, given, { model, seed, ...others }, table) {
  refuse(others, "an agent takes model and seed");
  const [name, own] = typeof given === "string" ? [given, model && copy(model)] : ["pretrained", copy(given)];
  const agent = { name, id: own ? ++lastId : 0, seed: whole("seed", seed) };
  /** @param {object} fields @param {string} [request] */
  const call = (fields, request = "") =>
    engine.call({ ...agent, ...fields }, (wanted) => {
      if (wanted === "request") return request;
      return wanted === "model" ? (own ?? "") : engine.builtIn(wanted);
    });
  if (table) call({ op: "seat", table });
  return { act: (request) => call({ op: "act" }, typeof request === "string" ? request : JSON.stringify(request)) };
}

/** @param {api.Model} model */
function copy(model) {
  if (ArrayBuffer.isView(model)) return new Uint8Array(model.buffer, model.byteOffset, model.byteLength).slice();
  if (model instanceof ArrayBuffer) return new Uint8Array(model).slice();
  throw new TypeError(`an agent is a name, such as "level:7", or the bytes of a model file, not ${model}`);
}

/** @param {object} others @param {string} usage */
function refuse(others, usage) {
  for (const key of Object.keys(others)) throw new TypeError(`unknown setting "${key}": ${usage}`);
}

/** @param {string} what @param {unknown} value */
function text(what, value) {
  if (typeof value === "string") return value;
  throw new TypeError(`${what} must be a string, not ${value}`);
}

/** @param {string} what @param {unknown} value */
function whole(what, value) {
  if (typeof value === "number" && Number.isSafeInteger(value) && value >= 0) return value;
  throw new TypeError(`${what} must be a whole number from 0 to 2**53 - 1, not the ${typeof value} ${value}`);
}
