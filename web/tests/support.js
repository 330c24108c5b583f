import assert from "node:assert/strict";
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const SITE = inProject("target/web/published");
const DROPPED = inProject("target/web/dropped");
/** Only ends a test that would hang, ms. */
const PATIENCE = Number(process.env.PATIENCE ?? 180_000);
const FLAGS = [
  ...["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
  // Unless the compositor is on SwiftShader too, the first frame in a canvas loses the device.
  ...["--enable-features=Vulkan", "--use-vulkan=swiftshader", "--use-angle=swiftshader"],
];

/** Serves the published folder, and starts Chromium on its software adapter. */
export async function launch() {
  const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim();
  const browser = await chromium.launch({ executablePath, args: FLAGS });
  const server = spawn("python3", ["-B", inProject("web/serve.py"), SITE, "0"], { stdio: ["ignore", "pipe", "inherit"] });
  const [origin] = String(await once(server.stdout, "data")).match(/http:\S+/);

  /** The page's `faults` are its errors and warnings, and what it asked of other sites. */
  async function open(query, { before = spy, routes = {}, ...options } = {}) {
    const page = await browser.newPage({ viewport: { width: 900, height: 560 }, ...options });
    page.setDefaultTimeout(PATIENCE);
    page.faults = [];
    page.on("console", (message) => ["error", "warning"].includes(message.type()) && page.faults.push(message.text()));
    page.on("pageerror", (error) => page.faults.push(String(error)));
    page.on("request", (request) => request.url().includes(origin) || page.faults.push(request.url()));
    await page.addInitScript(before);
    for (const [pattern, handle] of Object.entries(routes)) await page.route(pattern, handle);
    await page.goto(origin + query);
    return page;
  }
  const close = () => browser.close().finally(() => server.kill()).finally(() => rm(DROPPED, { recursive: true, force: true }));
  return { open, close };
}

/** Runs in the page. It notes the device, and each kernel with what the page said while that was compiled. */
function spy() {
  const compile = GPUDevice.prototype.createComputePipeline;
  window.compiled = [];
  GPUDevice.prototype.createComputePipeline = function (descriptor) {
    window.device = this;
    window.compiled.push({ kernel: descriptor.label, task: document.querySelector("#task")?.textContent });
    return compile.call(this, descriptor);
  };
}

export const stepOf = async (page) => Number(await page.getAttribute("#status", "data-step"));

/** Waits for so many more steps, and fails as soon as the scene stops. */
export async function advance(page, steps) {
  const isOver = (last) => {
    const status = document.querySelector("#status");
    return status.dataset.step >= last || status.textContent.endsWith("stopped") || !document.querySelector("#restart").hidden;
  };
  const last = (await stepOf(page)) + steps;
  await page.waitForFunction(isOver, last, { polling: 50 });
  assert.ok((await stepOf(page)) >= last, `${await page.textContent("#cause")} ${page.faults.slice(0, 3)}`);
}

export const shows = (page, selector, text) => page.locator(selector, { hasText: text }).waitFor();
export const screenshot = (page, name) => page.screenshot({ path: inProject(`target/web/screenshots/${name}.png`) });

export async function downloaded(page, action) {
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  return readFile(await download.path());
}

export async function states(page) {
  const text = String(await downloaded(page, () => page.click("#states")));
  const [names, ...rows] = text.trim().split("\n").map((line) => line.split(","));
  return rows.map((row) => Object.fromEntries(names.map((name, index) => [name, Number(row[index])])));
}

/** Writes real files, and drops them as the system would. A name with a slash drops the folder that it begins with. */
export async function drop(page, contents) {
  await mkdir(DROPPED, { recursive: true });
  const folder = await mkdtemp(join(DROPPED, "drop"));
  for (const [name, bytes] of Object.entries(contents)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), bytes);
  }
  const files = [...new Set(Object.keys(contents).map((name) => join(folder, name.split("/")[0])))];
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await send(page, "Input.dispatchDragEvent", { type, x: 350, y: 200, data: { items: [], files, dragOperationsMask: 1 } });
  }
}

/** A command of Chromium's own protocol. */
export async function send(page, command, parameters) {
  page.session ??= await page.context().newCDPSession(page);
  await page.session.send(command, parameters);
}

/** Gives the first value that passes. */
export async function eventually(look, passes) {
  for (const start = Date.now(); ; ) {
    const value = await look();
    if (passes(value)) return value;
    assert.ok(Date.now() - start < PATIENCE, `it stayed ${JSON.stringify(value)}`);
  }
}

/** Takes so many steps of a scene that is paused. */
export async function step(page, count) {
  const last = (await stepOf(page)) + count;
  for (let steps = 0; steps < count; steps++) await page.keyboard.press("n");
  await shows(page, "#status", `step ${last},`);
}

/** The panel takes one key or touch in a frame, and shows what follows in the next. */
export function frames(page) {
  return page.evaluate(async () => {
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  });
}

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key).then(() => frames(page));
}

/** The number of the canvas's pixels in which one of red, green and blue stands out, and the box about them. */
export async function seen(page, part = 0, clip = undefined) {
  clip ??= await page.locator("canvas").boundingBox();
  const png = await page.screenshot({ clip, scale: "css" });
  const look = async ([text, part]) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d", { willReadFrequently: true });
    context.drawImage(image, 0, 0);
    const { data, width } = context.getImageData(0, 0, image.width, image.height);
    const found = { count: 0, left: Infinity, right: 0, top: Infinity, bottom: 0 };
    for (let index = 0; index < data.length / 4; index++) {
      const [own, ...others] = [0, 1, 2].map((next) => data[4 * index + ((part + next) % 3)]);
      if (own < Math.max(...others) + 60) continue;
      const [x, y] = [index % width, Math.floor(index / width)];
      Object.assign(found, { left: Math.min(found.left, x), right: Math.max(found.right, x), top: Math.min(found.top, y), bottom: y });
      found.count++;
    }
    return found;
  };
  return page.evaluate(look, [png.toString("base64"), part]);
}
