// Loads Jostle, and joins its viewer to the page.

import { askedPlace, followHistory, keepInAddress } from "./address.js";
import { causeOf, complain, download, element, offerRestart, showBusy, showProblem } from "./elements.js";
import { acceptFiles } from "./files.js";
import { followGestures } from "./gestures.js";
import initialise, { Device } from "./jostle.js";
import { listenToKeys, passFocusOn, releaseKeys } from "./keys.js";
import { testThisGpu } from "./trial.js";

/** On a narrower screen the panel would cover most of the scene, CSS pixels. */
const WIDE = 600;

const canvas = /** @type {HTMLCanvasElement} */ (element("view"));
const sizeField = /** @type {HTMLInputElement} */ (element("size"));
/** @type {{ scene: string, size?: string, isPaused: boolean, problem?: string }} */
let latest = { scene: "", isPaused: false };

/** @param {string} reason */
function explain(reason) {
  element("reason").textContent = reason;
  element("unsupported").hidden = false;
  canvas.hidden = element("buttons").hidden = true;
  showBusy(undefined);
}

async function fetchModule() {
  const response = await fetch(new URL("jostle_bg.wasm", import.meta.url));
  if (!response.ok) throw new Error(`its program could not be fetched (${response.status})`);
  // The length of a compressed body says nothing of the bytes that come.
  const length = response.headers.has("content-encoding") ? 0 : Number(response.headers.get("content-length"));
  let loaded = 0;
  const meter = new TransformStream({
    transform(chunk, stream) {
      loaded += chunk.length;
      showBusy(`Loading Jostle: ${(loaded / 1e6).toFixed(1)} MB`, length ? loaded / length : undefined);
      stream.enqueue(chunk);
    },
  });
  const headers = { "content-type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(response.body?.pipeThrough(meter), { headers }));
}

/** @param {import("./jostle.js").Status} status */
function showStatus(status) {
  const { scene, steps, bodies, compiled, is_paused: isPaused } = status;
  const outcome = status.has_stopped ? "The scene has stopped." : "The last good scene stays.";
  const problem = status.problem ? `${status.problem}\n${outcome}` : status.warnings || undefined;
  const state = status.has_stopped ? ", stopped" : isPaused ? ", paused" : "";
  element("status").textContent = `${scene}, ${bodies.toLocaleString("en")} ${bodies === 1 ? "body" : "bodies"}, step ${steps}${state}`;
  element("status").dataset.step = String(steps);
  if (isPaused !== latest.isPaused) element("pause").textContent = isPaused ? "Play" : "Pause";
  showBusy(status.is_loading ? "Loading the scene" : compiled === undefined ? undefined : "Compiling kernels", compiled);
  // A complaint about the address outlasts the first scene's loading.
  if (problem !== latest.problem || (status.is_loading && latest.scene)) showProblem(status.is_loading ? undefined : problem);
  const size = status.size?.toString();
  if (!status.is_loading) keepInAddress(status.is_built_in ? { scene, bodies: size } : { file: scene }, Boolean(status.problem));
  if (size !== latest.size) sizeField.value = size ?? "";
  sizeField.disabled = size === undefined;
  element("pedals").hidden = !status.can_drive;
  latest = { scene, size, isPaused, problem: status.is_loading ? undefined : problem };
  status.free();
}

/**
 * If the address asks for what cannot be, it says so, and shows the nearest that can.
 * @param {Device} device
 */
function showScene(device) {
  /** @type {import("./jostle.js").Listener} */
  const listener = {
    status: showStatus,
    screenshot: (png) => download("jostle.png", png),
    failed: offerRestart,
    panelLeft: passFocusOn,
  };
  const { scene, bodies } = askedPlace();
  try {
    return device.show(canvas, listener, scene, bodies);
  } catch (error) {
    complain(error);
  }
  try {
    return device.show(canvas, listener, scene);
  } catch {
    return device.show(canvas, listener);
  }
}

/**
 * @param {import("./jostle.js").Viewer} viewer
 * @param {import("./address.js").Place} place
 */
function play(viewer, { scene, bodies, file }) {
  try {
    if (file === undefined || !viewer.play_last_dropped()) viewer.play(scene, bodies);
  } catch (error) {
    complain(error);
  }
}

/**
 * @param {import("./jostle.js").Viewer} viewer
 * @param {WebAssembly.Module} module
 */
function enableButtons(viewer, module) {
  /** @type {(extension: string, bytes: Uint8Array) => void} */
  const offer = (extension, bytes) => download(`${latest.scene.replace(/\.\w+$/, "")}.${extension}`, bytes);
  /** @type {Record<string, () => void | Promise<void>>} */
  const actions = {
    dismiss() {
      showProblem(undefined);
      viewer.dismiss();
    },
    panel: () => viewer.press("h"),
    pause: () => viewer.press(" "),
    reset: () => viewer.press("r"),
    open: () => element("chooser").click(),
    states: async () => offer("csv", await viewer.states()),
    save: async () => offer("jostle", await viewer.saved_world()),
    async test() {
      // The scene would take its share of the GPU.
      const wasPlaying = !latest.isPaused;
      if (wasPlaying) viewer.press(" ");
      await testThisGpu(module);
      if (wasPlaying) viewer.press(" ");
    },
  };
  for (const [id, action] of Object.entries(actions)) {
    element(id).onclick = async ({ detail: clicks }) => {
      // Whoever uses a pointer wants the keys to go on reaching the viewer.
      if (clicks > 0) canvas.focus();
      await action()?.catch(complain);
    };
  }
  sizeField.onchange = () => {
    play(viewer, { scene: latest.scene, bodies: sizeField.value.trim() || undefined });
    sizeField.value = latest.size ?? "";
    canvas.focus();
  };
  element("buttons").removeAttribute("disabled");
}

/** @param {(viewer: import("./jostle.js").Viewer) => void} announce */
async function start(announce) {
  if (!isSecureContext) return explain("Browsers offer WebGPU only over HTTPS or on localhost, and this address is neither.");
  if (!navigator.gpu) return explain("This browser does not have WebGPU, or has it turned off.");
  if (!(await navigator.gpu.requestAdapter())) return explain("This browser has WebGPU, but offers no GPU on this machine.");
  const module = await fetchModule();
  await initialise({ module_or_path: module });
  showBusy("Opening the GPU");
  const viewer = showScene(await Device.request());
  if (innerWidth < WIDE) viewer.press("h");
  enableButtons(viewer, module);
  followGestures(viewer);
  followHistory((place) => play(viewer, place));
  releaseKeys();
  announce(viewer);
}

// The page's own script watches for a failure up to here.
document.body.dataset.loaded = "";
canvas.oncontextmenu = (event) => event.preventDefault();
addEventListener("error", ({ error }) => error instanceof WebAssembly.RuntimeError && offerRestart("it ran out of memory, or met a fault"));
listenToKeys();
acceptFiles(new Promise((announce) => void start(announce).catch((error) => offerRestart(causeOf(error)))));
