// What a trackpad and a phone need, in place of a wheel and keys.

import { element, showHint } from "./elements.js";
import { sendKey } from "./keys.js";

/** A pinch on a trackpad comes as a wheel with Ctrl, of so many pixels for a factor of e. */
const PINCH_PIXELS = 100;
/** A notch of a real wheel comes as far more than any pinch does, pixels. */
const MOST_PIXELS = 25;

const canvas = element("view");

/** @param {import("./jostle.js").Viewer} viewer */
function followPinches(viewer) {
  /** @param {WheelEvent} event */
  function onWheel(event) {
    if (!event.ctrlKey || event.target !== canvas) return;
    event.preventDefault();
    event.stopPropagation();
    viewer.magnify(Math.exp(-Math.max(-MOST_PIXELS, Math.min(event.deltaY, MOST_PIXELS)) / PINCH_PIXELS));
  }
  addEventListener("wheel", onWheel, { capture: true, passive: false });

  // Safari has events of its own. It sends them for fingers too, which the viewer follows by itself.
  let last = 1;
  for (const type of ["gesturestart", "gesturechange"]) {
    canvas.addEventListener(type, (event) => {
      event.preventDefault();
      const { scale } = /** @type {Event & { scale: number }} */ (event);
      if (type === "gesturechange" && navigator.maxTouchPoints === 0) viewer.magnify(scale / last);
      last = scale;
    });
  }
}

function joinPedals() {
  for (const pedal of element("pedals").querySelectorAll("button")) {
    const key = { key: pedal.value, code: `Key${pedal.value.toUpperCase()}` };
    pedal.onpointerdown = () => sendKey("keydown", key);
    pedal.onpointerup = pedal.onpointercancel = pedal.onpointerleave = () => sendKey("keyup", key);
    // The canvas lets go of all keys if it loses the focus.
    for (const type of ["mousedown", "contextmenu"]) pedal.addEventListener(type, (event) => event.preventDefault());
  }
}

/** @param {import("./jostle.js").Viewer} viewer */
export function followGestures(viewer) {
  followPinches(viewer);
  joinPedals();
  let blasts = false;
  element("tap").onclick = () => {
    blasts = !blasts;
    viewer.set_tap(blasts ? "b" : "t");
    element("tap").textContent = blasts ? "Tap: blast" : "Tap: throw";
  };
  element("touch").hidden = false;
  if (matchMedia("(pointer: coarse)").matches) {
    showHint("Tap to throw a ball. Drag a body, or drag the background to look around.");
  }
  canvas.addEventListener("pointerdown", () => showHint(undefined));
}
