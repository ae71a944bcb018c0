// Building the page. Text only ever becomes text nodes, never markup.

/** @typedef {Node | string | false | undefined} Child */

/** @param {Child[]} children */
const present = (children) => children.filter((child) => child !== false && child !== undefined);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} properties @param {Child[]} children
 */
export function html(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...present(children));
  return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {Child[]} children */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...present(children));
  return element;
}

/** @template {HTMLElement} T @param {string} id @param {new () => T} type */
export function typed(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return element;
}

/** @param {string} id */
export const byId = (id) => typed(id, HTMLElement);

/** @param {string} selector */
export const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

/** @param {string} id @param {Child[]} children */
export const fill = (id, ...children) => byId(id).replaceChildren(...present(children));

/** @param {(string | false | undefined)[]} names */
export const classes = (...names) => names.filter(Boolean).join(" ");

/** @type {Record<string, string>} */
const symbols = { J: "jack", Q: "queen", K: "king", A: "ace", "♠": " of spades", "♥": " of hearts", "♦": " of diamonds", "♣": " of clubs" };

/** Spells out the cards of a text, for a screen reader: "K♥" is "king of hearts". @param {string} text */
export const spoken = (text) => text.replace(/\b[JQKA]\b|[♠♥♦♣]/g, (symbol) => symbols[symbol]);

/** @param {string} card */
const cardInText = (card) => html("span", { className: classes(/[♥♦]/.test(card) && "red"), role: "img", ariaLabel: spoken(card) }, card);

/** Colours and names the cards of a sentence. @param {string} text */
export const sentence = (text) => text.split(/(\w+[♠♥♦♣])/).map((part, i) => (i % 2 ? cardInText(part) : part));

/** @param {number} value @param {number} [digits] */
export const signed = (value, digits = 2) => (value < 0 ? "−" : "+") + Math.abs(value).toFixed(digits);

/** Returns a menu that keeps its value from one visit to the next. @param {string} id */
export function remembered(id) {
  const select = typed(id, HTMLSelectElement);
  const saved = localStorage.getItem(id);
  if ([...select.options].some((option) => option.value === saved)) select.value = String(saved);
  select.addEventListener("change", () => localStorage.setItem(id, select.value));
  return select;
}
