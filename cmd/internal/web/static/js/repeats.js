// One gesture does one thing: the second half of a double click, and a key that is held down, do nothing.

/** Two taps this close together are a double tap, in milliseconds and in pixels. */
const doubleTap = { time: 350, distance: 30 };

/** These do nothing that cannot be taken back, and are meant to be pressed fast. */
const repeatable = "#stepper button, .more";

/** @type {PointerEvent | undefined} */
let lastPress;
let tappedTwice = false;

// Not every phone counts taps in a click's detail.
addEventListener("pointerdown", (press) => {
  tappedTwice =
    press.pointerType === "touch" &&
    lastPress !== undefined &&
    press.timeStamp - lastPress.timeStamp < doubleTap.time &&
    Math.hypot(press.x - lastPress.x, press.y - lastPress.y) < doubleTap.distance;
  lastPress = press;
});

/** @param {Event} event */
function ignore(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {MouseEvent} click has a detail of 0 if it came from a key */
function guardClick(click) {
  const button = click.target instanceof Element && click.target.closest("button");
  if (button && !button.matches(repeatable) && click.detail > (tappedTwice ? 0 : 1)) ignore(click);
}

/** @param {KeyboardEvent} press */
function guardKey(press) {
  const editing = press.target instanceof HTMLInputElement && press.key !== "Enter";
  if (press.repeat && !editing && !/^(Arrow|Tab|Page)/.test(press.key)) ignore(press);
}

addEventListener("click", guardClick, { capture: true });
addEventListener("keydown", guardKey, { capture: true });
