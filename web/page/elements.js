// The page's parts, and the messages that it shows.

/** @param {string} id */
export function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {HTMLElement} bar
 * @param {number | undefined} share Without one, the bar shows only that something goes on.
 */
export function fill(bar, share) {
  if (share === undefined) bar.removeAttribute("value");
  else bar.setAttribute("value", String(share));
}

/**
 * @param {string | undefined} task With none, the page is no longer busy.
 * @param {number} [share]
 */
export function showBusy(task, share) {
  element("busy").hidden = task === undefined;
  element("task").textContent = task ?? "";
  fill(element("progress"), share);
}

/** @param {unknown} error */
export function causeOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** @param {string | undefined} cause With none, the message goes. */
export function showProblem(cause) {
  // Word of a restart outranks the errors that follow from its cause.
  if (!element("restart").hidden) return;
  element("problem").hidden = cause === undefined;
  element("cause").textContent = cause ?? "";
}

/** @param {unknown} error */
export function complain(error) {
  showProblem(causeOf(error));
}

/** @param {string | undefined} hint With none, the hint goes. */
export function showHint(hint) {
  element("hint").hidden = hint === undefined;
  element("hint").textContent = hint ?? "";
}

/** @param {string} cause */
export function offerRestart(cause) {
  showProblem(`Jostle has stopped: ${cause}.`);
  showBusy(undefined);
  element("restart").hidden = false;
  element("dismiss").hidden = true;
  element("buttons").toggleAttribute("disabled", true);
}

/**
 * @param {string} name
 * @param {string | Uint8Array} contents
 */
export function download(name, contents) {
  const href = URL.createObjectURL(new Blob([/** @type {BlobPart} */ (contents)]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
