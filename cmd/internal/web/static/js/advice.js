// The side panel for hints and reviews.

/** @import { Choice, Hint, Option, Reading, Review } from "./types.js" */
import { all, byId, classes, fill, html, sentence, signed, spoken } from "./dom.js";
import { explain } from "./problem.js";

/** @param {string} title @param {(Node | false)[]} parts */
function panel(title, ...parts) {
  fill("advice", html("h2", {}, title), ...parts);
  fill("to-advice", title === "Hint" ? "Why?" : title);
  byId("advice").hidden = byId("to-advice").hidden = false;
}

export function hideAdvice() {
  fill("advice");
  byId("advice").hidden = byId("to-advice").hidden = true;
}

byId("to-advice").onclick = () => byId("advice").scrollIntoView({ behavior: "smooth", block: "nearest" });

/** @param {string} title */
export const showThinking = (title) => panel(title, html("p", {}, "Thinking…"));

/** @param {string} title @param {unknown} error @param {() => void} onclick tries again */
export function showFailure(title, error, onclick) {
  const cause = html("p", {}, `The ${title.toLowerCase()} did not come. ${explain(error)}`);
  panel(title, cause, html("button", { type: "button", id: "retry", className: "main", onclick }, "Try again"));
}

/** @param {Hint} hint */
export function showHint({ adviser, exact, options, note, reading }) {
  /** @param {Option} option */
  const row = ({ label, best, grade, probability, value, low, high }) => {
    const percent = `${Math.round(100 * probability)}%`;
    const share = html("td", { className: "share" }, percent);
    share.style.setProperty("--share", percent);
    const move = html("td", {}, label, html("small", {}, grade));
    const worth = html("td", {}, signed(value), !exact && html("small", {}, `${signed(low)} to ${signed(high)}`));
    return html("tr", { className: classes(best && "best") }, move, worth, share);
  };
  const headings = html("tr", {}, ...["Move", "Points", "Probability"].map((text) => html("th", {}, text)));
  const meaning = exact ? "in perfect play" : "on average, with a 95% interval";
  panel(
    "Hint",
    reading !== undefined && drawReading(reading),
    reading !== undefined && html("h3", {}, "What each move is worth"),
    note !== undefined && html("p", { className: "lead" }, note),
    html("table", {}, headings, ...options.toSorted((a, b) => Number(b.best) - Number(a.best) || b.value - a.value).map(row)),
    html("p", {}, `Points are what the move earns you this round, ${meaning}. Probability is how much ${adviser} likes it.`),
  );
}

/** Says what the others probably hold, with a bar for each player and rank. @param {Reading} reading */
function drawReading({ text, ranks, hands, scale }) {
  /** @param {number} count */
  const bar = (count) => {
    const cell = html("td", { title: count.toFixed(1), ariaLabel: count.toFixed(1) });
    cell.style.setProperty("--share", `${Math.round((100 * count) / scale)}%`);
    return cell;
  };
  const headings = html("tr", {}, html("th", {}), ...ranks.map((rank) => html("th", { scope: "col", ariaLabel: spoken(rank) }, rank)));
  const rows = hands.map(({ name, cards }) => html("tr", {}, html("th", { scope: "row" }, name), ...cards.map(bar)));
  return html(
    "div",
    { id: "reading" },
    html("h3", {}, "What the others probably hold"),
    html("p", { className: "lead" }, text),
    html("table", { ariaLive: "off" }, headings, ...rows),
    html("p", {}, `A bar is the number of cards to expect, and a full one is ${scale}.`),
  );
}

/** @param {Review} review @param {boolean} numbered by round @param {(choice: Choice) => void} revisit */
export function showReview({ adviser, choices, summary }, numbered, revisit) {
  /** @param {Choice} choice */
  const entry = (choice) =>
    html(
      "button",
      { type: "button", className: classes("choice", choice.rank > 0 && "costly"), onclick: () => revisit(choice) },
      html("small", {}, numbered && `Round ${choice.round}. `, ...sentence(choice.prompt)),
      choice.remark,
    );
  const costly = choices.filter((choice) => choice.rank > 0).sort((a, b) => a.rank - b.rank);
  const open = all("#advice details[open]").length > 0;
  panel(
    "Review",
    html("p", { className: "lead" }, summary),
    ...costly.map(entry),
    choices.length > 0 && html("details", { open }, html("summary", {}, "Every choice"), ...choices.map(entry)),
    choices.length > 0 && html("p", {}, `Choose one to see it again. Each is judged like a hint from ${adviser}, by what you could see.`),
  );
}
