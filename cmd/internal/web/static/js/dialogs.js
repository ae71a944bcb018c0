// What all the dialogs share.

import { all, html, typed } from "./dom.js";

export const anyOpen = () => all("dialog[open]").length > 0;

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/** Opens a dialog at its top. @param {string} id */
export function openDialog(id) {
  const dialog = typed(id, HTMLDialogElement);
  dialog.returnValue = "";
  dialog.showModal();
  dialog.scrollTop = 0;
  return dialog;
}

/** Asks a dialog's question, and resolves to whether the answer was yes. @param {string} id @returns {Promise<boolean>} */
export function confirmed(id) {
  const dialog = openDialog(id);
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true }));
}

for (const button of all("[data-close]")) button.addEventListener("click", () => button.closest("dialog")?.close(button.dataset.close));

// A phone shows no scroll bar, so a button says that there is more.
for (const dialog of all("dialog")) {
  const onclick = () => dialog.scrollBy({ top: dialog.clientHeight * 0.6, behavior: "smooth" });
  const more = html("button", { type: "button", className: "more", tabIndex: -1, onclick }, "More below ↓");
  const update = () => {
    more.hidden = dialog.scrollTop + dialog.clientHeight > dialog.scrollHeight - 8;
  };
  dialog.querySelector(".buttons")?.append(more);
  dialog.addEventListener("scroll", update);
  const sizes = new ResizeObserver(update);
  for (const part of [dialog, ...dialog.children]) sizes.observe(part);
}
