// The part of the form that has a box for each variant. The server gives the words, which depend on the rest of the table.

/** @import { ListedGame, Table, Variant } from "./types.js" */
import { byId, fill, html } from "./dom.js";

/** Each variant on the form, by its choice. @type {Map<string, Variant & {box: HTMLInputElement, words: HTMLElement}>} */
const shown = new Map();

/** @param {ListedGame} game @param {Table["options"]} given */
export function listVariants({ options, rules }, given) {
  const chosen = Object.values(given ?? {}).flat();
  shown.clear();
  const labels = rules.variants.map((variant) => {
    // One that is short for others has no name, and so is not sent.
    const name = options.find(({ choices }) => choices?.includes(variant.choice))?.name ?? "";
    const box = html("input", { type: "checkbox", name, value: variant.choice, checked: chosen.includes(variant.choice) });
    const words = html("small", {}, variant.meaning);
    shown.set(variant.choice, { ...variant, box, words });
    return html("label", {}, box, html("span", {}, html("b", {}, variant.name), words));
  });
  fill("variants", ...labels);
  fill("variants-title", rules.heading);
  byId("variants-title").hidden = labels.length === 0;
  tickTogether();
}

/** @param {Variant[]} variants */
export function wordVariants(variants) {
  for (const { choice, meaning } of variants) shown.get(choice)?.words.replaceChildren(meaning);
}

/** Makes the other boxes agree with one that has changed. @param {HTMLInputElement} [changed] */
export function tickTogether(changed) {
  const { rival, parts = [] } = shown.get(changed?.value ?? "") ?? {};
  for (const { choice, box } of shown.values()) {
    if (choice === rival) box.checked = false;
    else if (parts.includes(choice)) box.checked = Boolean(changed?.checked);
  }
  for (const { parts, box } of shown.values()) {
    if (parts) box.checked = parts.every((part) => shown.get(part)?.box.checked);
  }
}
