// Playing by keyboard. Tab and Enter need no help; these keys are the short ways, which the Keys dialog lists.

import { anyOpen } from "./dialogs.js";
import { all } from "./dom.js";

/** What each key clicks. @type {Record<string, string>} */
const shortcuts = {
  H: "#hint",
  U: "#undo",
  P: '#moves [value="pass"]',
  D: '#moves [value="draw"]',
  ESCAPE: "#hand .picked",
  "?": "#show-keys",
};

/** @type {Record<string, number>} */
const arrows = { ArrowLeft: -1, ArrowRight: 1 };

let typing = false;

const playable = "#hand .card:enabled:not([aria-disabled])";

const choices = () => all(`${playable}, #moves button`).filter((choice) => choice.offsetParent);

/** Gives the focus to the first choice, for a person who plays by keyboard. */
export function refocus() {
  if (typing && !anyOpen()) (all(playable)[0] ?? choices()[0])?.focus();
}

/** @param {number} step */
function moveFocus(step) {
  const stepper = all(`#stepper:not([hidden]) #step-${step > 0 ? "on" : "back"}`)[0];
  if (stepper) return stepper.click();
  const buttons = choices();
  const at = buttons.indexOf(/** @type {HTMLElement} */ (document.activeElement));
  buttons.at(at < 0 ? 0 : (at + step) % buttons.length)?.focus();
}

addEventListener("pointerdown", () => {
  typing = false;
});

addEventListener("keydown", (event) => {
  typing = true;
  if (event.ctrlKey || event.metaKey || event.altKey || anyOpen()) return;
  const key = event.key.toUpperCase();
  // A field keeps the keys that it has a use for.
  if (all(event.key in arrows ? "input[type=number]:focus" : "input:focus, select:focus").length > 0) return;
  if (event.key in arrows) moveFocus(arrows[event.key]);
  else if (key in shortcuts) all(shortcuts[key])[0]?.click();
  else if (/^[1-9TJQKA]$/.test(key)) all(`#hand [data-rank="${key.replace(/[1T]/, "10")}"]`)[0]?.click();
  else return;
  event.preventDefault();
});
