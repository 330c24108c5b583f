// Keys reach the viewer wherever the focus is, unless they are typed into a field or a dialog.

import { element } from "./elements.js";

const canvas = element("view");
/** Those that came before the viewer did. */
let early = /** @type {KeyboardEvent[] | undefined} */ ([]);

/**
 * @param {string} type
 * @param {KeyboardEventInit} key
 */
export function sendKey(type, key) {
  const event = new KeyboardEvent(type, key);
  if (early) early.push(event);
  else canvas.dispatchEvent(event);
}

/** @param {KeyboardEvent} event */
function route(event) {
  const { type, key, code, repeat, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || target instanceof HTMLInputElement) return;
  if (document.querySelector("dialog[open]") || canvas.hidden) return;
  if (target === canvas && !early) {
    // Tab walks the panel, which says when it has come to its end.
    if (key === "Tab" && event.isTrusted) event.preventDefault();
  } else if (key.length === 1 || key.startsWith("Arrow")) {
    // Enter presses a button. The space bar pauses.
    if (key === " ") event.preventDefault();
    sendKey(type, { key, code, repeat });
  }
}

export function listenToKeys() {
  addEventListener("keydown", route);
  addEventListener("keyup", route);
}

/** The viewer is now there. */
export function releaseKeys() {
  const events = early ?? [];
  early = undefined;
  for (const event of events) canvas.dispatchEvent(event);
}

/** To the first button after the panel. */
export function passFocusOn() {
  const buttons = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("#problem button, footer button")]);
  buttons.find((button) => button.offsetParent)?.focus();
}
