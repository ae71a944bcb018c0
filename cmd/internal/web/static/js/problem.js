// The banner that says what went wrong. It floats over the page, so that no scrolling hides it.

import { byId, fill } from "./dom.js";

/** The server could not be reached. */
export class Unreachable extends Error {
  message = "The table is not answering. Is rlcard serve still running?";
}

/** @type {unknown} */
let shown;

/** Makes a sentence of an error. @param {unknown} error */
export const explain = (error) =>
  String(error instanceof Error ? error.message : error)
    .replace(/^./, (first) => first.toUpperCase())
    .replace(/[^.?!]$/, "$&.");

/** Shows an error or, given none, clears the last. @param {unknown} [error] */
export function complain(error) {
  shown = error;
  byId("problem").hidden = !error;
  fill("problem-text", error !== undefined && explain(error));
}

/** Whether the banner says, itself or as a cause, that the server cannot be reached. */
export const saysUnreachable = () => shown instanceof Unreachable || (shown instanceof Error && shown.cause instanceof Unreachable);

byId("dismiss").onclick = () => complain();
