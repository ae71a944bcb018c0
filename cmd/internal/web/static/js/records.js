// Opens a file of records. The file stays in the browser, which sends one game at a time.

/** @import { Opening, State } from "./types.js" */
import * as api from "./api.js";
import { byId, fill, typed } from "./dom.js";
import { mayLeave, onTable } from "./game.js";
import { complain, explain } from "./problem.js";
import { lastSeen, markSeen } from "./stepper.js";

/** @typedef {{name: string, opened: number, games: string[]}} RecordFile */

const maxMegabytes = 256;

const picker = typed("record-file", HTMLInputElement);
const source = typed("source", HTMLFormElement);
const number = typed("source-game", HTMLInputElement);
const player = typed("source-player", HTMLSelectElement);

/** @type {RecordFile | undefined} */
let file;

/** @param {RecordFile} file */
const countGames = ({ games }) => `${games.length} ${games.length === 1 ? "game" : "games"}`;

/** Reads UTF-16 too, which File.text does not. @param {File} file @returns {Promise<string>} */
const readText = (file) =>
  new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(String(reader.result ?? ""));
    reader.readAsText(file);
  });

/**
 * Uses the browser's store, which keeps the latest file through a reload. It resolves to nothing if there is no such store.
 * @template T @param {(store: IDBObjectStore) => IDBRequest<T>} use @returns {Promise<T | undefined>}
 */
const stored = (use) =>
  new Promise((resolve) => {
    const opening = indexedDB.open("rlcard");
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    opening.onerror = () => resolve(undefined);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("files", "readwrite");
      const request = use(transaction.objectStore("files"));
      transaction.oncomplete = transaction.onabort = () => resolve(request.result);
    };
  });

/** Shows the panel of the file that a game came from, if it came from one. @param {State} state @param {string[]} names by player */
export async function showSource(state, names) {
  const [opened, game] = (sessionStorage.getItem(`source ${state.id}`) ?? "").split(" ").map(Number);
  if (!state.order) file ??= await stored((store) => store.get("latest"));
  source.hidden = file?.opened !== opened;
  if (file?.opened !== opened) return;
  const seats = state.scene.seats.map((_, n) => new Option(`${names[n % names.length]} (player ${n})`, String(n), n === state.player, n === state.player));
  player.replaceChildren(...seats);
  Object.assign(number, { defaultValue: game, value: game, max: file.games.length });
  fill("source-name", `${file.name}: ${countGames(file)}`);
}

/** @param {(state: Opening) => void} start is given each game that is opened */
export function onRecord(start) {
  /** @param {RecordFile} from @param {number} game from 1 @param {string} seat @param {number} [position] */
  async function open(from, game, seat, position = 0) {
    const line = from.games[game - 1];
    try {
      if (line === undefined) throw new Error(`the file holds ${countGames(from)}`);
      // A smaller table may lack the seat.
      const state = await api.openRecord(line, seat).catch((error) => (seat ? api.openRecord(line, "") : Promise.reject(error)));
      if (!(await mayLeave())) return;
      if (file !== from) await stored((store) => store.put(from, "latest"));
      file = from;
      sessionStorage.setItem(`source ${state.id}`, `${from.opened} ${game}`);
      markSeen(state, Math.min(position, state.events - 1));
      start(state);
    } catch (cause) {
      source.reset(); // to the game that is still on the table
      complain(new Error(`Game ${game} of ${from.name} cannot be opened. ${explain(explain(cause).replace(/^Line 1: /, ""))}`, { cause }));
    }
  }

  byId("open-record").onclick = () => picker.click();
  picker.onchange = async () => {
    const chosen = picker.files?.[0];
    if (!chosen) return;
    if (chosen.size > maxMegabytes * 2 ** 20) return complain(new Error(`The file is larger than the limit of ${maxMegabytes} MiB.`));
    const games = (await readText(chosen)).split(/[\r\n]/).filter((line) => line.trim());
    picker.value = ""; // so that the same file can be chosen again
    await open({ name: chosen.name, opened: Date.now(), games }, 1, "");
  };
  source.onsubmit = (event) => event.preventDefault();
  number.onchange = () => file && open(file, Number(number.value || 1), player.value);
  player.onchange = () => {
    const state = onTable();
    if (file && state) void open(file, Number(number.value), player.value, lastSeen(state));
  };
}
