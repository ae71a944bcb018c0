// One gesture does one thing: the second half of a double click, and a key that is held down, do nothing.

/** Two taps this close together are a double tap, in milliseconds and in pixels. */
const doubleTap = { time: 350, distance: 30 };

/** These do nothing that cannot be taken back, and are meant to be pressed fast. */
const repeatable = "#stepper button, .more";

/** The latest click that pressed a button. Those that were ignored do not count, so steady tapping gets through. @type {MouseEvent | undefined} */
let lastPress;
let touching = false;

addEventListener("pointerdown", ({ pointerType }) => {
  touching = pointerType === "touch";
});

/** @param {MouseEvent} click has a detail of 0 if it came from a key */
function isSecondHalf(click) {
  if (click.detail === 0) return false;
  if (!touching && click.detail < 3) return click.detail === 2; // a mouse counts its own clicks, which not every phone does
  if (!lastPress) return false;
  return click.timeStamp - lastPress.timeStamp < doubleTap.time && Math.hypot(click.x - lastPress.x, click.y - lastPress.y) < doubleTap.distance;
}

/** @param {Event} event */
function ignore(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {MouseEvent} click */
function guardClick(click) {
  const button = click.target instanceof Element && click.target.closest("button");
  if (!button || button.matches(repeatable)) return;
  if (isSecondHalf(click)) ignore(click);
  else lastPress = click;
}

/** @param {KeyboardEvent} press */
function guardKey(press) {
  const editing = press.target instanceof HTMLInputElement && press.key !== "Enter";
  if (press.repeat && !editing && !/^(Arrow|Tab|Page)/.test(press.key)) ignore(press);
}

addEventListener("click", guardClick, { capture: true });
addEventListener("keydown", guardKey, { capture: true });
