// Opens a file of records. The file stays in the browser, which sends one game at a time.

/** @import { State } from "./types.js" */
import * as api from "./api.js";
import { byId, complain, fill, html, typed } from "./dom.js";

const maxMegabytes = 256;

const picker = typed("record-file", HTMLInputElement);
const number = typed("source-game", HTMLInputElement);
const player = typed("source-player", HTMLSelectElement);

/** Reads UTF-16 too, which File.text does not. @param {File} file @returns {Promise<string>} */
const readText = (file) =>
  new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(String(reader.result ?? ""));
    reader.readAsText(file);
  });

/** @param {(state: State) => void} start is given each game that is opened */
export function onRecord(start) {
  let file = { name: "", games: [""] };

  /** @param {typeof file} from @param {number} game from 1 @param {string} seat */
  async function open(from, game, seat) {
    try {
      const state = await api.openRecord(from.games[game - 1] ?? "", seat);
      file = from;
      start(state);
      const seats = state.scene.seats.map((_, n) => html("option", { value: String(n), selected: n === state.player }, `player ${n}`));
      player.replaceChildren(...seats);
      Object.assign(number, { value: game, max: file.games.length });
      fill("source-name", `${file.name}: ${file.games.length} ${file.games.length === 1 ? "game" : "games"}`);
      byId("source").hidden = false;
    } catch (error) {
      const cause = error instanceof Error ? error.message.replace(/^line 1: /, "") : error;
      complain(new Error(`Game ${game} of ${from.name}: ${cause}`));
    }
  }

  byId("open-record").onclick = () => picker.click();
  picker.onchange = async () => {
    const chosen = picker.files?.[0];
    if (!chosen) return;
    if (chosen.size > maxMegabytes * 2 ** 20) return complain(new Error(`${chosen.name} is larger than the limit of ${maxMegabytes} MiB.`));
    const games = (await readText(chosen)).split(/[\r\n]/).filter((line) => line.trim());
    picker.value = ""; // so that the same file can be chosen again
    await open({ name: chosen.name, games }, 1, "");
  };
  number.onchange = () => number.reportValidity() && open(file, Number(number.value || 1), "");
  player.onchange = () => open(file, Number(number.value), player.value);
}
