// The side panel for hints and reviews.

/** @import { Choice, Hint, Option, Review } from "./types.js" */
import { byId, classes, fill, html, sentence, signed } from "./dom.js";

/** @param {string} title @param {(Node | false)[]} parts */
function panel(title, ...parts) {
  fill("advice", html("h2", {}, title), ...parts);
  fill("to-advice", title === "Hint" ? "Why?" : title);
  byId("advice").hidden = byId("to-advice").hidden = false;
}

export function hideAdvice() {
  fill("to-advice");
  byId("advice").hidden = byId("to-advice").hidden = true;
}

byId("to-advice").onclick = () => byId("advice").scrollIntoView({ behavior: "smooth", block: "nearest" });

/** @param {string} title */
export const showThinking = (title) => panel(title, html("p", {}, "Thinking…"));

/** @param {Hint} hint */
export function showHint({ adviser, exact, options }) {
  /** @param {Option} option */
  const row = ({ label, best, probability, value, low, high }) => {
    const percent = `${Math.round(100 * probability)}%`;
    const share = html("td", { className: "share" }, percent);
    share.style.setProperty("--share", percent);
    const interval = !exact && html("small", {}, `${signed(low)} to ${signed(high)}`);
    return html("tr", { className: classes(best && "best") }, html("td", {}, label), share, html("td", {}, signed(value), interval));
  };
  const headings = html("tr", {}, ...["Move", "Probability", "Value"].map((text) => html("th", {}, text)));
  const meaning = exact ? "your points this round in perfect play" : "the points to expect this round, with a 95% interval";
  panel(
    "Hint",
    html("table", {}, headings, ...options.toSorted((a, b) => b.probability - a.probability || b.value - a.value).map(row)),
    html("p", {}, `Probability is how much ${adviser} favours the move. Value is ${meaning}.`),
  );
}

/** @param {Review} review @param {(choice: Choice) => void} revisit */
export function showReview({ adviser, choices, skipped }, revisit) {
  /** @param {Choice} choice */
  const entry = (choice) => {
    const { round, prompt, played, better, rank } = choice;
    return html(
      "button",
      { type: "button", className: classes("choice", rank > 0 && "costly"), onclick: () => revisit(choice) },
      html("small", {}, ...sentence(`Round ${round}. ${prompt}`)),
      played.label,
      played.loss > 0 && html("small", {}, `“${better.label}” was worth ${played.loss.toFixed(2)} ± ${played.loss_margin.toFixed(2)} more`),
    );
  };
  if (choices.length === 0) return panel("Review", html("p", {}, "You had no choices to make in this game."));
  const costly = choices.filter((choice) => choice.rank > 0).sort((a, b) => a.rank - b.rank);
  panel(
    "Review",
    html("p", {}, costly.length ? "These moves cost you most. Choose one to see it again." : "No move clearly cost you anything."),
    ...costly.map(entry),
    html("details", {}, html("summary", {}, `${skipped ? "Your last" : "All your"} choices (${choices.length})`), ...choices.map(entry)),
    html("p", {}, `Judged by ${adviser} from what you could see, in points with 95% margins.`),
  );
}
